"""Formulas and filters, beside the same work in pandas."""

import numpy as np
import pandas as pd

from core.steps import Derive, HoldBack, Keep, prepare
from core.tables import table_from_frame
from tests.benchmarks.timing import best_times

JOBS = {
    Derive("z", "log(a) / b^2"): lambda f: f.assign(z=np.log(f.a) / f.b**2),
    Derive("z", "a > median(a)"): lambda f: f.assign(z=1.0 * (f.a > f.a.median())),
    Derive("z", "ifelse(a > 1.5, b, lag(c))"): lambda f: f.assign(
        z=f.b.where(f.a > 1.5, f.c.shift())
    ),
    Keep("a > 1.2 and b < 1.9"): lambda f: f[(f.a > 1.2) & (f.b < 1.9)],
}


def measure():
    frame = pd.DataFrame(
        dict(zip("abcdefghij", np.random.default_rng(0).uniform(1, 2, (10, 10**6)), strict=True))
    )
    table = table_from_frame(frame)
    print("Steps on 1,000,000 x 10")
    for step, peer in JOBS.items():
        ours, theirs = best_times(
            lambda step=step: prepare(table, [step], HoldBack(), len(frame)),
            lambda peer=peer: peer(table.frame),
        )
        print(f"  {step.words}: {1000 * ours:.1f} ms, {ours / theirs:.2f} times pandas (aim 2)")
