"""What looking for groups adds to the time that Fit takes over a new model of a large table."""

import time

import numpy as np
import pandas as pd

from tests.support.data import as_csv
from tests.support.pages import open_page, rerun

ROWS, COLUMNS, REPEATS = 100_000, 50, 5


def table(n_labels):
    """Return measurements beside columns that could be groupings, and are not."""
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, COLUMNS - n_labels - 1))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + random.normal(size=ROWS))
    sizes = np.geomspace(10, 10_000, n_labels).astype(int)
    labels = {f"code{n}": np.char.add("g", random.integers(0, n, ROWS).astype(str)) for n in sizes}
    return frame.round(4).assign(**labels)


def page_time(app, features, cluster):
    app.session_state["choices"] |= {"features": features, "cluster": [cluster]}
    start = time.process_time()
    rerun(app)
    return time.process_time() - start


def measure():
    print(f"Fit on {ROWS:,} x {COLUMNS}, looking for groups beside not (aim 1.2 times at most)")
    for n_labels in (0, 3, 10):
        frame = table(n_labels)
        names = [name for name in frame if name.startswith("x")]
        app = open_page("fit", upload=as_csv(frame), target="y", features="x0")
        # Each run leaves out another feature, so that nothing is remembered.
        models = iter([*names[:n], *names[n + 1 :]] for n in range(len(names)))
        times = [
            [page_time(app, next(models), cluster) for cluster in ("(found)", "(none)")]
            for _ in range(REPEATS)
        ]
        looking, plain = np.min(times, axis=0)
        print(f"  {n_labels:2} candidates: {looking:.2f} s of CPU, {looking / plain:.2f} times")
