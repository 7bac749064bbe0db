"""Linear fits, with standard errors, beside scikit-learn and statsmodels."""

import tracemalloc

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from core import fit_linear
from tests.benchmarks.timing import best_times


def table(rows, columns=20, correlation=0.0):
    random = np.random.default_rng(0)
    own, shared = random.normal(size=(rows, columns)), random.normal(size=(rows, 1))
    x = pd.DataFrame((1 - correlation) ** 0.5 * own + correlation**0.5 * shared).add_prefix("x")
    signal = x.to_numpy() @ random.normal(size=columns)
    return x, signal + random.normal(size=rows)


def linear(correlation):
    x, y = table(1_000_000, correlation=correlation)
    frame = x.assign(y=y)

    def ours(solver="qr"):
        fit = fit_linear(frame, "y", x.columns, solver=solver)
        return fit.coefficients, fit.summary.r_squared

    def statsmodels():
        fit = sm.OLS(y, sm.add_constant(x)).fit()
        return fit.bse, fit.rsquared

    exact, descent, sklearn, theirs = best_times(
        ours, lambda: ours("gd"), lambda: LinearRegression().fit(x, y), statsmodels
    )
    tracemalloc.start()
    ours()
    extra = tracemalloc.get_traced_memory()[1] / frame.memory_usage().sum()
    tracemalloc.stop()
    print(f"fit_linear, 1,000,000 x 20, correlated at {correlation}: {exact:.3f} s")
    print(f"  scikit-learn {sklearn:.3f} s: {sklearn / exact:.1f} times as fast (aim 3)")
    print(f"  statsmodels {theirs:.3f} s: {theirs / exact:.1f} times as fast (aim 5)")
    print(
        f"  solver='gd' {descent:.3f} s: {descent / exact:.2f} times the exact fit (aim 2 at most)"
    )
    print(f"  extra memory: {extra:.2f} times the data (aim 2 at most)")


def robust():
    x, y = table(1_000_000)
    frame = x.assign(y=y * (1 + x.x0.abs()))
    for kind in ("hc1", "hc3"):
        ours, theirs = best_times(
            lambda kind=kind: fit_linear(frame, "y", x.columns, errors=kind).coefficients,
            lambda kind=kind: sm.OLS(frame.y, sm.add_constant(x)).fit(cov_type=kind.upper()).bse,
        )
        print(f"fit_linear with {kind} errors, 1,000,000 x 20: {ours:.3f} s")
        print(f"  statsmodels {theirs:.3f} s: {theirs / ours:.1f} times as fast (aim 3)")


def clustered(rows=1_000_000, n_groups=10_000):
    """CR2 with Satterthwaite's df, beside statsmodels' plainer clustered errors."""
    for columns in (5, 20):
        x, y = table(rows, columns)
        random = np.random.default_rng(1)
        groups = random.integers(n_groups, size=rows)
        frame = x.assign(y=y + random.normal(size=n_groups)[groups], school=groups)

        def ours(frame=frame, x=x):
            return fit_linear(frame, "y", x.columns, errors="cr2", cluster="school").coefficients

        def statsmodels(frame=frame, x=x):
            model = sm.OLS(frame.y, sm.add_constant(x))
            return model.fit(cov_type="cluster", cov_kwds={"groups": frame.school}).pvalues

        time, theirs = best_times(ours, statsmodels, repeats=3)
        print(f"fit_linear with CR2, {rows:,} x {columns} in {n_groups:,} groups: {time:.3f} s")
        print(f"  statsmodels, clustered {theirs:.3f} s: {theirs / time:.1f} times as fast (aim 2)")


def measure():
    linear(0.0)
    linear(0.9)
    robust()
    clustered()
