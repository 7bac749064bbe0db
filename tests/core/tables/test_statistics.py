import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core.tables import (
    associations,
    correlations,
    level_counts,
    shared_histogram,
    summaries,
    summaries_by,
)
from tests.support.data import mixed_frame

FRAME = mixed_frame()
GAPPY = FRAME.assign(a=FRAME.a.where(FRAME.index % 7 > 0))


def test_summaries_are_those_of_pandas_at_any_scale():
    np.testing.assert_allclose(summaries(GAPPY).drop(columns="missing"), GAPPY.describe().T)
    grouped = summaries_by(GAPPY.a * 1e200, GAPPY.g)
    np.testing.assert_allclose(
        grouped.iloc[:, 2:] / 1e200, GAPPY.groupby("g").a.describe().iloc[:, 1:]
    )
    assert grouped["missing"].sum() == 12


def test_counts_and_correlations():
    assert level_counts(FRAME.g, FRAME.h).to_dict() == pd.crosstab(FRAME.g, FRAME.h).to_dict()
    edges, counts = shared_histogram(GAPPY.a, GAPPY.won)
    assert [*sum(counts.values())] == [*np.histogram(GAPPY.a.dropna(), edges)[0]]
    np.testing.assert_allclose(correlations(GAPPY[[*"aby"]] * 1e200), GAPPY[[*"aby"]].corr())


def test_columns_are_ranked_by_their_adjusted_r_squared():
    theirs = {name: max(smf.ols(f"y ~ {name}", FRAME).fit().rsquared_adj, 0) for name in "bgha"}
    ours = associations(FRAME, "y", [*theirs])
    assert ours.to_dict() == pytest.approx(theirs) and ours.is_monotonic_decreasing
