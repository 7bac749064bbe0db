"""Groups are found where the rows of one miss alike, and seldom anywhere else."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core import fit_linear
from core.design import Penalty, model_spec
from core.explain import unasked_groups_note
from core.models import ErrorChoice, Model, missing_category
from core.structure import Grouping, Misses, likely_grouping, possible_groupings


def schools(seed=0, effect=1.0, groups=20, size=10):
    random = np.random.default_rng(seed)
    school = np.repeat(np.arange(groups), size)
    x = random.normal(size=len(school))
    y = x + effect * random.normal(size=groups)[school] + random.normal(size=len(school))
    return pd.DataFrame({"school": [f"s{each}" for each in school], "x": x, "y": y})


def design_of(frame, features=("x",), errors=None, **terms):
    spec = model_spec("y", features, **terms)
    return Model(spec, errors=errors or ErrorChoice("auto")).design(frame)


def groups_of(frame, features=("x",), **more):
    return design_of(frame, features, **more).points.structure.groups


def test_names_codes_and_identifiers_could_be_groupings_and_measurements_could_not():
    random, blocks = np.random.default_rng(0), np.repeat(np.arange(20), 5)
    labels = {
        "name": [f"n{each}" for each in blocks],
        "firm": random.permutation(blocks) + 101,
        "patient_id": blocks * 7,
        "g": blocks,
    }
    others = {
        "age": blocks,
        "education": random.integers(0, 20, 100),
        "height": blocks + 0.5,
        "remark": [f"r{each}" for each in range(100)],
        "rare": ["a", "b"] * 5 + [None] * 90,
    }
    assert possible_groupings(pd.DataFrame(labels | others)) == [*labels]


def test_a_table_alone_shows_the_grouping_that_its_numbers_follow():
    noise = np.random.default_rng(1).choice([*"abcdefghij"], 200)
    assert likely_grouping(schools().assign(letter=noise)) == "school"
    assert likely_grouping(schools(effect=0).assign(letter=noise)) is None


def test_the_test_is_that_of_adding_an_intercept_for_each_group():
    frame = schools(effect=0.3)
    frame["z"], w = frame.groupby("school").x.transform("mean"), np.linspace(1, 3, len(frame))
    matrix = np.column_stack([np.ones(len(frame)), frame.x, frame.z])
    root = np.linalg.inv(np.linalg.qr(matrix * np.sqrt(w)[:, None]).R)
    y = frame.y.to_numpy()
    found = Misses(matrix, root, w, y, len(y)).of_levels(Grouping.of(frame.school), y)
    small, large = (smf.wls(f"y ~ x + {each}", frame, weights=w).fit() for each in ("z", "school"))
    assert found.p_value == pytest.approx(large.compare_f_test(small)[1])


def test_many_idle_candidates_share_one_chance_of_a_false_alarm():
    alarms = 0
    for seed in range(60):
        random = np.random.default_rng([seed, 1])
        idle = {f"c{n}": random.choice([*"abcdefghij"], 200) for n in range(6)}
        alarms += bool(groups_of(schools(seed, effect=0).assign(**idle)))
    assert alarms <= 7  # 3 are expected, and 18 if each were tested at 5%


def test_groups_are_found_with_weights_counts_classes_and_missing_labels():
    frame = schools(effect=1.5).assign(w=np.tile([1, 2, 3, 4], 50))
    assert groups_of(frame, weights="w") == groups_of(frame, counts="w") == ("school",)
    assert groups_of(frame.assign(y=frame.y > 0), family="logistic") == ("school",)
    assert groups_of(frame.assign(school=frame.school.where(frame.w > 1))) == ("school",)
    idle = schools(effect=0)
    assert groups_of(idle.assign(y=idle.y > 0), family="logistic") == ()


@pytest.mark.parametrize("n_features", [5, 19, 300])
@pytest.mark.parametrize("jitter", [0, 0.05])
def test_features_that_tell_the_groups_apart_do_not_hide_them(n_features, jitter):
    random, frame = np.random.default_rng(0), schools()
    traits = random.normal(size=(20, n_features)).repeat(10, axis=0)
    traits = pd.DataFrame(traits + jitter * random.normal(size=traits.shape)).add_prefix("t")
    model = Model(model_spec("y", traits), Penalty("ridge", 1.0), errors=ErrorChoice("auto"))
    assert model.design(frame.join(traits)).points.structure.groups == ("school",)


def test_a_grouping_in_the_model_counts_as_a_number_or_where_its_slopes_differ():
    frame = schools()
    codes = pd.factorize(frame.school)[0]
    assert groups_of(frame.assign(school=codes), ["x", "school"]) == ("school",)
    assert groups_of(frame, ["x", "school"]) == ()
    frame["y"] += frame.x * np.random.default_rng(3).normal(size=20)[codes]
    assert groups_of(frame, ["x", "school"]) == ("school",)


def test_of_nested_groupings_the_wider_leads_only_if_it_matters_itself():
    frame = schools(groups=60, size=5)
    district = pd.factorize(frame.school)[0] // 6
    frame = frame.assign(district=district, copy=frame.school)
    assert groups_of(frame) == ("school",)
    frame["y"] += 2 * np.random.default_rng(5).normal(size=10)[district]
    assert groups_of(frame)[0] == "district"


def test_a_panel_is_grouped_by_its_series_and_by_its_times():
    frame = schools().assign(year=np.tile(np.arange(2001, 2011), 20))
    shocks = np.tile(np.random.default_rng(2).normal(size=10), 20)
    structure = design_of(frame.assign(y=frame.y + shocks)).points.structure
    assert structure.groups == ("school", "year")
    assert (structure.series, structure.time) == ("school", "year")
    assert groups_of(frame.assign(y=schools(effect=0).y + shocks)) == ("year",)


def test_a_few_levels_are_a_feature_and_bands_of_the_target_are_nothing():
    frame = schools(effect=2, groups=3, size=60).rename(columns={"school": "kind"})
    assert groups_of(frame) == ()
    assert missing_category(design_of(frame)) == "kind"
    assert missing_category(design_of(frame, ["x", "kind"])) is None
    plain = schools(effect=0)
    plain = plain.assign(grade=pd.qcut(plain.y, 10).astype(str), passed=plain.y > 0)
    assert (groups_of(plain), missing_category(design_of(plain))) == ((), None)


def test_the_user_may_name_the_groups_or_dismiss_them():
    assert groups_of(schools(), errors=ErrorChoice("auto", "(none)")) == ()
    assert groups_of(schools(effect=0), errors=ErrorChoice(cluster="school")) == ("school",)


def test_the_textbooks_errors_get_a_note_that_names_the_groups():
    fit = fit_linear(schools(), "y", ["x"])
    assert fit.errors.is_textbook
    assert "20 groups by school" in unasked_groups_note(fit)
    assert unasked_groups_note(fit_linear(schools(effect=0), "y", ["x"])) == ""
