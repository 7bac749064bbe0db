"""Searches, against trying every model with statsmodels."""

from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core import InputError, select_features
from core.comparing import select
from core.design import model_spec
from tests.support.data import build_design, mixed_frame

TERMS = [*"abcgh", "a:g"]


def fitted(frame, terms, weights=1):
    return smf.wls(f"y ~ {' + '.join(terms) or 1}", frame, weights=weights).fit()


def is_whole(terms):
    return "a:g" not in terms or {"a", "g"} <= {*terms}


def searched(frame, method, **more):
    table = select_features(frame, "y", [*"abcgh"], method, interactions=[("a", "g")], **more)
    pairs = zip(table["features"], table["interactions"], strict=True)
    return table, [{*alone, *map(":".join, joint)} for alone, joint in pairs]


@pytest.mark.parametrize(("seed", "weights"), [(0, None), (1, "c")])
def test_best_subset_and_its_figures(seed, weights):
    frame = mixed_frame(seed).eval("y = y + 0.4 * a * (g == 'mid')")
    table, w = searched(frame, "best", weights=weights)[0], frame.get(weights, 1)
    noise = fitted(frame, TERMS, w).scale
    for size, row in table.iterrows():
        models = (fitted(frame, each, w) for each in combinations(TERMS, size) if is_whole(each))
        best = min(models, key=lambda fit: fit.bic)
        cp = best.ssr / noise - 80 + 2 * len(best.params)
        expected = [best.ssr, best.bic + np.log(80), best.rsquared_adj, cp]
        assert [*row[["rss", "bic", "adj_r_squared", "cp"]]] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_each_step_is_the_best_one(method):
    frame = mixed_frame(2)
    path = searched(frame, method)[1][:: 1 if method == "forward" else -1]
    for here, after in pairwise(path):
        moves = [here ^ {term} for term in TERMS if len(here ^ {term}) == len(after)]
        assert after == min(filter(is_whole, moves), key=lambda terms: fitted(frame, terms).bic)


def test_a_twin_column_and_a_constant_change_nothing():
    frame = mixed_frame().assign(twin=lambda f: 2 * f.a, flat=1.0)
    for method in ("best", "forward", "backward"):
        table = select_features(frame, "y", ["a", "twin", "flat", "b"], method)
        assert table.at[2, "rss"] == pytest.approx(fitted(frame, ["a", "b"]).ssr)
        assert [*table["n_terms"]] == [1, 2, 3, 3, 3]


def test_validation_is_not_fooled_by_a_search_of_noise():
    ratios = []
    for seed in range(6):
        frame = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, 16))).add_prefix("x")
        table = select_features(frame, "x0", frame.columns[1:])
        ratios.append([table.at[4, name] / table.at[0, name] for name in ("rss", "validation")])
    assert np.mean(ratios, axis=0)[0] < 0.85 and np.mean(ratios, axis=0)[1] > 1.1


def test_logistic_winners_have_exact_deviances():
    frame = mixed_frame(rows=300)
    for _, row in select_features(frame, "won", [*"abcg"], family="logistic").iterrows():
        theirs = smf.logit(f"won ~ {' + '.join(row.features) or 1}", frame).fit(disp=0)
        assert [row.deviance, row.bic] == pytest.approx([-2 * theirs.llf, theirs.bic])


def test_past_twenty_features_only_stepwise_is_offered():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 22))).add_prefix("x")
    assert len(select_features(frame, "x0", frame.columns[1:], "forward")) == 22
    with pytest.raises(InputError, match="up to 20"):
        select_features(frame, "x0", frame.columns[1:])


def with_many_levels(seed, levels=45):
    """`h` is made of the levels of `g`, and y goes with `a` and a little with `h`."""
    random = np.random.default_rng(seed)
    codes = random.permutation(90) % levels
    frame = pd.DataFrame(random.normal(size=(90, 2)), columns=[*"ab"])
    frame = frame.assign(g=[f"g{n}" for n in codes], h=[f"h{n % 3}" for n in codes])
    return frame.assign(y=0.7 * frame.a + 0.3 * seed * (codes % 3) + random.normal(size=90))


@pytest.mark.filterwarnings("ignore:.*(rank|singular)")
@pytest.mark.parametrize(("seed", "levels"), [(0, 45), (1, 45), (2, 30)])
def test_a_category_of_many_levels_does_not_hide_the_least_bic(seed, levels):
    frame = with_many_levels(seed, levels)
    fits = [fitted(frame, each) for size in range(5) for each in combinations("abgh", size)]
    least = min(fit.bic for fit in fits if fit.df_resid) + np.log(90)
    for method in ("best", "forward", "backward"):
        assert select_features(frame, "y", [*"abgh"], method)["bic"].min() == pytest.approx(least)


def test_an_exact_fit_is_advised():
    frame = mixed_frame().eval("y = 2 * a + 3 * c")
    found = select(build_design(frame, model_spec("y", [*"abcg"])))
    assert found.table.at[found.advised, "features"] == ("a", "c")
