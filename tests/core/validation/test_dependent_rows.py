"""Validation and the bootstrap, when rows come in groups or follow one another in time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.comparing import compare, select
from core.design import form_from_code, model_spec
from core.diagnostics import bootstrap, learning_curve
from core.explain import bootstrap_sentence, choice_sentence, comparison_notes, comparison_sentences
from core.models import Model
from core.structure import Structure
from core.validation import (
    Choice,
    Split,
    cross_validated_r_squared,
    held_out_predictions,
    tune,
    usual_split,
)
from tests.support.data import CASES

PEOPLE = pd.read_csv(CASES / "groups" / "repeated-people.csv")
BY_PERSON, BY_FIRM = Structure(("person",)), Structure(("firm",))
IN_TIME = Structure(time="year", series="firm", has_runs=True)


def panel():
    """Twelve firms over forty years, in no order. Some firms have only a row or two."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame([(f, y) for f in range(12) for y in range(40)], columns=["firm", "year"])
    frame = frame[frame.year < 1 + 4 * frame.firm].sample(frac=1, random_state=0, ignore_index=True)
    a, b, noise = random.normal(size=(3, len(frame)))
    y = a + random.normal(size=12)[frame.firm] + noise
    n, late = random.integers(1, 4, len(frame)), 1.0 * (frame.year > 29)
    return frame.assign(a=a, b=b, y=y, won=1 * (y > 0), n=n, w=np.exp(b), late=late)


PANEL = panel()


def design_of(frame, structure, features, target="y", **terms):
    design = Model(model_spec(target, [*features], **terms)).design(frame)
    return replace(design, observations=replace(design.observations, structure=structure))


def predicted(design, split):
    return held_out_predictions(Model(design.spec), design, split)


def test_features_that_only_tell_people_apart_predict_nothing():
    design = design_of(PEOPLE, BY_PERSON, "abcde")
    value, method = cross_validated_r_squared(Model(design.spec).estimate(design))
    assert (round(value, 2), method) == (-1.73, "leaving out one person at a time")
    for search in ("best", "forward", "backward"):
        found = select(design, search)
        assert found.advised == 0 < found.table["bic"].idxmin()


def test_a_search_among_groups_keeps_the_feature_that_matters():
    found = select(design_of(PANEL, BY_FIRM, "ab"))
    assert found.table.at[found.advised, "features"] == ("a",)


@pytest.mark.parametrize("terms", [{}, {"weights": "w"}, {"counts": "n"}, {"intercept": False}])
def test_leaving_out_each_group_matches_scikit_learn(terms):
    weights = PANEL.get(terms.get("weights") or terms.get("counts"))
    theirs = cross_val_predict(
        LinearRegression(fit_intercept=terms.get("intercept", True)),
        PANEL[[*"ab"]],
        PANEL.y,
        groups=PANEL.firm,
        cv=LeaveOneGroupOut(),
        params={"sample_weight": weights},
    )
    ours = predicted(design_of(PANEL, BY_FIRM, "ab", **terms), Split("loo"))
    np.testing.assert_allclose(ours.linear, theirs)


def test_a_classifier_leaves_out_each_group():
    exact = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    x, cv = PANEL[["a"]], LeaveOneGroupOut()
    theirs = cross_val_predict(
        exact, x, PANEL.won, groups=PANEL.firm, cv=cv, method="predict_proba"
    )
    ours = predicted(design_of(PANEL, BY_FIRM, "a", "won", family="logistic"), Split("loo"))
    np.testing.assert_allclose(ours.predictions, theirs[:, 1], atol=1e-7)


def test_knots_are_placed_without_the_group():
    design = design_of(PANEL, BY_FIRM, "a", forms={"a": form_from_code("spline:5")})
    held = PANEL.firm == 7
    refit = Model(design.spec).fit(PANEL[~held])
    ours = predicted(design, Split("loo")).linear[held]
    np.testing.assert_allclose(ours, refit.predict(PANEL[held]))


def test_rows_that_rest_on_their_own_group_are_not_predicted():
    frame = PANEL.assign(treated=1.0 * ((PANEL.firm == 9) & (PANEL.year > 20)))
    ours = predicted(design_of(frame, BY_FIRM, ["a", "treated"]), Split("loo"))
    np.testing.assert_array_equal(ours.is_predicted, frame.treated == 0)


@pytest.mark.parametrize("terms", [{}, {"counts": "n"}])
@pytest.mark.parametrize(("split", "held"), [(Split(folds=4), 12), (Split("holdout"), 3)])
def test_no_group_is_parted(split, held, terms):
    _, folds = split.deal(design_of(PANEL, BY_FIRM, "a", **terms))
    assert (pd.Series(folds).groupby(PANEL.firm).nunique() == 1).all()
    assert PANEL.firm[folds >= 0].nunique() == held


def test_classes_are_shared_out_among_folds_of_groups():
    frame = PANEL.assign(won=1 * (PANEL.firm % 3 == 0))
    rows = design_of(frame, BY_FIRM, "a", "won", family="logistic").observations
    assert set(Split(folds=4).assign(rows)[frame.won == 1]) == {0, 1, 2, 3}


@pytest.mark.parametrize(("split", "n_folds"), [(Split(folds=5), 5), (Split("loo"), 20)])
def test_a_series_is_predicted_from_its_past_as_scikit_learn_does(split, n_folds):
    design, x = design_of(PANEL, IN_TIME, "ab"), PANEL[[*"ab"]]
    theirs = np.full(len(PANEL), np.nan)
    for past, coming in TimeSeriesSplit(n_folds, test_size=20 // n_folds).split(range(40)):
        known, held = PANEL.year.isin(past), PANEL.year.isin(coming)
        theirs[held] = LinearRegression().fit(x[known], PANEL.y[known]).predict(x[held])
    np.testing.assert_allclose(predicted(design, split).linear, theirs)


def test_a_penalty_is_tuned_on_the_past_even_where_a_column_has_yet_to_move():
    features, misses = ["a", "late"], []
    for past, coming in TimeSeriesSplit(5, test_size=4).split(range(40)):
        known, held = PANEL[PANEL.year.isin(past)], PANEL[PANEL.year.isin(coming)]
        ridge = make_pipeline(StandardScaler(), Ridge(0.1 * len(known)))
        misses += [*held.y - ridge.fit(known[features], known.y).predict(held[features])]
    ours = tune(design_of(PANEL, IN_TIME, features), "ridge", Split(folds=5), np.array([0.1]))
    assert ours.errors[0] == pytest.approx(np.mean(np.square(misses)))


def test_months_within_years_are_times_and_an_undated_row_is_only_trained_on():
    steps = np.arange(48)[::-1]
    frame = PANEL[:48].assign(year=2000.0 + steps // 12, month=steps % 12 + 1)
    frame.loc[47, "year"] = np.nan
    rows = design_of(frame, Structure(time="year", has_runs=True), "a").observations
    np.testing.assert_array_equal(Split("loo").assign(rows), np.maximum(steps - 25, -1))


def test_the_last_rows_are_the_latest():
    design = design_of(PANEL, Structure(time="year"), "a")
    np.testing.assert_array_equal(predicted(design, Split("ordered")).is_held_out, PANEL.year >= 30)
    assert Split("ordered").name(design).endswith("last 25% of the times in order of year")


@pytest.mark.parametrize(
    ("features", "structure", "name"),
    [
        (["a"], replace(IN_TIME, groups=("firm",)), "leaving out one firm at a time"),
        (["firm"], replace(IN_TIME, groups=("firm",)), "predicting forwards in 10 stretches"),
        (["firm"], Structure(("firm", "year")), "cross-validation with each year kept whole"),
        (["firm"], BY_FIRM, "within each firm (a new one cannot be predicted)"),
    ],
)
def test_groups_that_the_model_has_as_a_category_are_not_left_out(features, structure, name):
    design = design_of(PANEL.astype({"firm": "category"}), structure, features)
    assert usual_split(design).name(design).endswith(name)
    assert np.isfinite(predicted(design, usual_split(design)).error())


def test_a_column_keeps_its_capitals():
    assert "Leaving out one ID" in choice_sentence(Choice(1, "strongest", "leaving out one ID"))


def test_models_are_compared_on_one_split():
    def compared(*models):
        designs = [design_of(PEOPLE, *each) for each in models]
        return compare([Model(design.spec).estimate(design) for design in designs])

    found = compared((Structure(), "abcde"), (BY_PERSON, ""))
    said = comparison_sentences(found, ["all", "none"], found.validation_errors())
    assert said[0].startswith("By leaving out one person at a time, “none” predicts best")
    found = compared((BY_PERSON, "a"), (Structure(), ["person"]))
    assert found.method == "10-fold cross-validation"
    assert found.validation_errors().argmin() == 1
    assert "predict a new person" in comparison_notes(found)[0]


def test_an_error_is_no_surer_for_having_each_row_many_times():
    def std_error(frame):
        held_out = predicted(design_of(frame, BY_PERSON, "a"), Split("loo"))
        return held_out.std_error(held_out.is_predicted)

    assert std_error(pd.concat([PEOPLE] * 9, ignore_index=True)) == pytest.approx(std_error(PEOPLE))


@pytest.mark.parametrize("structure", [BY_PERSON, Structure(time="(row order)", has_runs=True)])
def test_the_learning_curve_is_of_rows_unlike_those_learnt(structure):
    def last_error(structure):
        design = design_of(PEOPLE, structure, "abcde")
        return learning_curve(Model(design.spec).estimate(design))["unseen"].iloc[-1]

    assert last_error(structure) > 1.5 * last_error(Structure())


def test_the_bootstrap_gives_no_interval_that_rests_on_one_group():
    design = design_of(PANEL.assign(treated=1.0 * (PANEL.firm == 9)), BY_FIRM, ["a", "treated"])
    result = bootstrap(Model(design.spec).estimate(design), 100, 0)
    assert result.table["lower"].isna().tolist() == [False, False, True]
    assert "treated rests on a single group" in bootstrap_sentence(result, 2)


def schools(random):
    school = np.repeat(np.arange(20), 10)
    x, noise = random.normal(size=(2, 20))[:, school] + random.normal(size=(2, 200))
    return pd.DataFrame({"school": school, "x": x, "y": x + noise}), Structure(("school",))


def runs(random):
    x, noise = lfilter([1], [1, -0.8], random.normal(size=(2, 150)))[:, 50:]
    frame = pd.DataFrame({"day": range(100), "x": x, "y": x + noise})
    return frame.sample(frac=1, random_state=0), Structure(time="day", has_runs=True)


@pytest.mark.parametrize("world", [schools, runs])
def test_the_bootstrap_holds_the_slope_where_the_textbook_misses(world):
    random, holds = np.random.default_rng(0), []
    for seed in range(150):
        design = design_of(*world(random), "x")
        fit = Model(design.spec).estimate(design)
        tables = bootstrap(fit, 200, seed).table, fit.coefficients
        holds.append([each.at["x", "lower"] < 1 < each.at["x", "upper"] for each in tables])
    resampled, textbook = np.mean(holds, axis=0)
    assert resampled >= 0.88 > 0.84 > textbook
