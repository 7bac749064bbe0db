"""A cross-validated path of 100 penalties, beside scikit-learn on the same folds and grid."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV, RidgeCV
from sklearn.model_selection import PredefinedSplit

from core.design import observe
from core.design.design import encode_design
from core.design.spec import Penalty, model_spec
from core.models import Model
from core.validation.splits import Split
from core.validation.strength import strength_grid, tune
from tests.benchmarks.timing import best_times

ROWS, FEATURES, SPLIT = 100_000, 20, Split("kfold", 5)
NAMES = [f"x{at}" for at in range(FEATURES)]


def measure():
    """Slopewise starts from the DataFrame; its peers are handed a standardised array."""
    frame = _correlated_frame()
    design = _design(frame)
    x = ((frame[NAMES] - frame[NAMES].mean()) / frame[NAMES].std(ddof=0)).to_numpy()
    y, folds = frame["y"].to_numpy(), PredefinedSplit(SPLIT.assign(design.observations))
    alphas = strength_grid(design, "ridge") * ROWS * (1 - 1 / SPLIT.folds)
    scoring = "neg_mean_squared_error"
    peers = [
        ("ridge", "RidgeCV", RidgeCV(alphas, cv=folds, scoring=scoring), 2),
        ("ridge", "RidgeCV by its leave-one-out shortcut", RidgeCV(alphas), 3),
        ("lasso", "LassoCV", LassoCV(alphas=strength_grid(design, "lasso"), cv=folds), 5),
    ]
    print(f"100 penalties, {SPLIT.folds} folds, {ROWS:,} × {FEATURES}; best of several runs")
    for kind, name, peer, runs in peers:
        (ours,) = best_times(partial(_tuned_fit, frame, kind))
        (theirs,) = best_times(partial(peer.fit, x, y), repeats=runs)
        print(f"  {kind}: {ours:.3f} s, {theirs / ours:.1f}× as fast as {name} ({theirs:.3f} s)")


def _correlated_frame():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(ROWS, FEATURES)) + rng.normal(size=(ROWS, 1))
    slopes = rng.normal(size=FEATURES) * (np.arange(FEATURES) % 2)
    return pd.DataFrame(x, columns=NAMES).assign(y=x @ slopes + 5 * rng.normal(size=ROWS))


def _design(frame):
    return encode_design(observe(frame, model_spec("y", NAMES)))


def _tuned_fit(frame, kind):
    design = _design(frame)
    return Model(design.spec, Penalty(kind, tune(design, kind, SPLIT).best)).fit(design)
