import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from core import fit_linear
from core.demos import group_slopes_of, groups_to_draw
from tests.support.data import example


def schools(seed=0):
    random = np.random.default_rng(seed)
    g = random.integers(0, 9, 120)
    x = g + random.normal(size=120)
    return pd.DataFrame(
        {
            "g": [f"school {each}" for each in g],
            "x": x,
            "y": 3 * g - x + random.normal(size=120),
            "w": random.uniform(0.2, 5, 120),
            "n": random.integers(1, 5, 120),
        }
    )


def slopes_in(frame, **model):
    return group_slopes_of(fit_linear(frame, "y", ["x"], **model).design, "g", "x")


@pytest.mark.parametrize("model", [{}, {"weights": "w"}, {"weights": "w", "counts": "n"}])
def test_the_slopes_and_shares_are_those_of_statsmodels(model):
    frame = schools()
    found = slopes_in(frame, **model)
    cases = frame.loc[frame.index.repeat(frame.n if "counts" in model else 1)]
    cases = cases.assign(w=cases.w if "weights" in model else 1.0).reset_index(drop=True)

    def theirs(formula):
        return smf.wls(formula, cases, weights=cases.w).fit()

    cases["mean_x"] = theirs("x ~ g").fittedvalues
    within = theirs("y ~ x + g")
    assert found.pooled == pytest.approx(theirs("y ~ x").params["x"])
    assert found.within == pytest.approx(within.params["x"])
    assert found.between == pytest.approx(theirs("y ~ mean_x").params["mean_x"])
    assert found.y_between == pytest.approx(theirs("y ~ g").rsquared)
    assert found.x_between == pytest.approx(theirs("x ~ g").rsquared)
    degrees = anova_lm(theirs("y ~ g"))["df"]
    assert found.by_chance == pytest.approx(degrees["g"] / degrees.sum())
    lows = pd.DataFrame({"g": found.labels, "x": found.x_ends[0]})
    np.testing.assert_allclose(found.on_own_lines(found.x_ends[0]), within.predict(lows))
    assert found.is_reversed


def test_a_slope_is_undefined_where_the_feature_does_not_vary():
    frame = schools()
    of_the_school = slopes_in(frame.assign(x=frame.groupby("g").x.transform("mean")))
    assert np.isnan(of_the_school.within) and not of_the_school.differ
    assert of_the_school.between == pytest.approx(of_the_school.pooled)
    years = group_slopes_of(
        fit_linear(example("grunfeld"), "Investment", ["Year"]).design, "Firm", "Year"
    )
    assert np.isnan(years.between) and years.within == pytest.approx(years.pooled)


def test_rows_with_no_label_make_one_group():
    frame = schools()
    found = slopes_in(frame.assign(g=frame.g.mask(frame.index < 5)))
    assert (len(found.labels), found.name_of(found.codes[0])) == (10, "(blank)")


def test_a_category_is_drawn_only_if_it_changes_a_slope():
    length = "Bill length (mm)"
    drawn = groups_to_draw(fit_linear(example("penguins"), "Bill depth (mm)", [length]).design)
    assert drawn["Species"] == length
    for seed in range(20):
        frame = schools(seed).assign(g=np.random.default_rng(seed + 99).choice([*"abc"], 120))
        assert not groups_to_draw(fit_linear(frame, "w", ["x", "y"]).design)
