"""Work that refits many times, beside the same fits by plain least squares. BLAS has one thread,
as on the server."""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

from core import fit_linear
from core.comparing import select
from core.diagnostics import Judge, bootstrap, each_basis
from core.validation import Split
from tests.benchmarks.fitting import table
from tests.benchmarks.timing import best_times


def bases(fit, x, y):
    judge = Judge(fit.model, fit.design, "x0", Split())
    each_basis(judge)
    return len(judge._scores), lambda: cross_val_score(
        LinearRegression(), x, y, cv=10, scoring="neg_mean_squared_error"
    )


def search(fit, x, y):
    select(fit.design, "forward")
    return 1, lambda: cross_val_score(
        LinearRegression(), x, y, cv=10, scoring="neg_mean_squared_error"
    )


def resample(fit, x, y):
    bootstrap(fit, 200, 0)
    drawn = np.random.default_rng(0).integers(len(y), size=len(y))
    return 200, lambda: LinearRegression().fit(x.iloc[drawn], y[drawn])


def measure():
    jobs = [(bases, 12, 1), (bases, 10_000, 50), (search, 5_000, 499), (resample, 100_000, 50)]
    with threadpool_limits(1):
        for job, rows, columns in jobs:
            x, y = table(rows, columns, 0.5)

            def ours(job=job, x=x, y=y):
                return job(fit_linear(x.assign(y=y), "y", x.columns), x, y)

            times, once = ours()
            own, peer = best_times(ours, once, repeats=2)
            print(
                f"{job.__name__}, {rows:,} x {columns}: {own:.2f} s, "
                f"{own / peer / times:.2f} times scikit-learn's for {times} plain model(s)"
            )
