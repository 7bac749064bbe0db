from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import InputError, fit_linear
from core.demos import GroupedWorld, coverage, own_coverage, sample_groups
from tests.support.data import example, mixed_frame


@pytest.fixture
def in_full_only(monkeypatch):
    """Call it with the scenario that is to keep all its samples. The others run on five."""
    draw = coverage._errors

    def keep(scenario):
        def thinned(*arguments):
            for name, errors in draw(*arguments):
                yield name, errors if name == scenario else errors[:5]

        monkeypatch.setattr(coverage, "_errors", thinned)

    return keep


@pytest.mark.parametrize(("rows", "weights"), [(80, None), (80, "a"), (6_000, None)])
def test_with_nothing_broken_the_estimates_spread_as_theory_says(rows, weights, in_full_only):
    in_full_only("none")
    frame = mixed_frame(rows=rows)
    fit = fit_linear(frame, "y", ["a", "b"], weights=weights)
    found = own_coverage(fit, 2, 600, 0)
    theirs = sm.WLS(frame.y, sm.add_constant(frame[["a", "b"]]), frame.get(weights, 1)).fit()
    sound = found.textbook["none"]
    assert sound.spread == pytest.approx(theirs.bse["b"] * np.sqrt(rows / found.n_rows), rel=0.08)
    assert sound.truth == pytest.approx(theirs.params["b"])
    assert (sound.coverage, found.automatic["none"].coverage) == pytest.approx(
        [0.95] * 2, abs=0.025
    )


@pytest.mark.parametrize(
    ("name", "target", "feature", "scenario"),
    [("engel", "Food spending", "Income", "own"), ("nile", "Flow", "Year", "correlated")],
)
def test_the_automatic_interval_holds_where_the_textbook_one_lies(
    name, target, feature, scenario, in_full_only
):
    in_full_only(scenario)
    found = own_coverage(fit_linear(example(name), target, [feature], errors="auto"), 1, 500, 0)
    assert found.textbook[scenario].coverage < 0.55 < 0.9 < found.automatic[scenario].coverage


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match="more rows than"):
        own_coverage(fit_linear(example("loans"), "Loan Limit", ["Age"]), 1, 100, 0)


def test_groups_that_were_found_are_simulated_even_under_textbook_errors(in_full_only):
    in_full_only("own")
    found = own_coverage(fit_linear(example("grunfeld"), "Investment", ["Capital"]), 1, 100, 0)
    assert found.groups[0] == "Firm"
    assert found.textbook["own"].coverage < 0.6 < 0.85 < found.automatic["own"].coverage


@pytest.mark.parametrize("likeness", [0, 0.3])
def test_a_grouped_sample_gets_the_intervals_that_a_fit_would(likeness):
    for seed in range(4):
        world = GroupedWorld(12, 6, likeness, samples=1, seed=seed)
        found = sample_groups(world)
        frame = pd.DataFrame({"x": world.x, "y": found.first, "g": [f"g{n}" for n in world.codes]})
        for errors, ours in (("classical", found.textbook), ("auto", found.automatic)):
            slope = fit_linear(frame, "y", ["x"], errors=errors).coefficients.iloc[1]
            assert ours.estimates[0] == pytest.approx(slope["estimate"])
            assert ours.estimates[0] + ours.margins[0] == pytest.approx(slope["upper"])


def test_in_a_grouped_world_only_the_automatic_intervals_hold():
    world = GroupedWorld(samples=300)
    found = sample_groups(world)
    assert found.textbook.coverage < 0.65 < 0.9 < found.automatic.coverage
    as_if_independent = sample_groups(replace(world, likeness=0))
    assert as_if_independent.widening < 1.1
    shrinkage = (as_if_independent.textbook.spread / found.textbook.spread) ** 2
    assert world.worth == pytest.approx(len(world.x) * shrinkage, rel=0.3)
