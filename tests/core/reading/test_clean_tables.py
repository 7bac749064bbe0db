"""Clean tables of every shape come through unchanged and unasked."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from core import read_table

COLUMNS = {
    "ticks": lambda random, rows: random.binomial(1, random.choice([0.03, 0.1, 0.5]), rows),
    "sparse counts": lambda random, rows: random.poisson(random.choice([0.1, 0.5, 2]), rows),
    "ratings": lambda random, rows: random.integers(1, 6, rows),
    "tens": lambda random, rows: 10 * random.integers(0, 4, rows),
    "hundreds": lambda random, rows: random.integers(100, 880, rows),
    "measured": lambda random, rows: random.normal(50, 10, rows).round(random.integers(1, 5)),
    "skewed": lambda random, rows: random.lognormal(2, 1.5, rows).round(2),
    "gappy": lambda random, rows: np.where(
        np.arange(rows) % 3 == 0, random.integers(100, 300, rows), np.nan
    ),
    "counter": lambda random, rows: np.arange(1, rows + 1),
    "years": lambda random, rows: 1950 + np.arange(rows),
    "groups": lambda random, rows: random.choice(["North", "South", "Low tide"], rows),
    "codes": lambda random, rows: np.resize(["NP", "nP", "Np", "1A", "2B"], rows),
}


def assert_untouched(frame):
    table = read_table(frame.to_csv(index=False).encode())
    assert table.notes == table.set_aside == table.questions == ()
    pd.testing.assert_frame_equal(table.frame.astype(frame.dtypes), frame)


def labels(rows):
    return {"id": [f"S{row:02}" for row in range(rows)]}


@pytest.mark.parametrize("kind", COLUMNS)
def test_any_clean_table(kind):
    """Each kind of column comes alone, in many copies, and among others."""
    random = np.random.default_rng(list(COLUMNS).index(kind))
    shapes = product([(1, 0), (12, 0), (1, 3), (2, 1)], [False, True])
    for (copies, others), is_labelled in shapes:
        rows = round(np.exp(random.uniform(np.log(6), np.log(80))))  # short tables mislead most
        kinds = [*[kind, *random.choice(list(COLUMNS), others)] * copies, "ratings"]
        columns = {f"v{at}": COLUMNS[each](random, rows) for at, each in enumerate(kinds)}
        assert_untouched(pd.DataFrame((labels(rows) if is_labelled else {}) | columns))


@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_sparse_ticks_beside_labels(share):
    random = np.random.default_rng(1)
    for _ in range(4):
        ticks = pd.DataFrame(random.binomial(1, share, (40, 60))).add_prefix("f")
        assert_untouched(pd.DataFrame(labels(40)).join(ticks))


@pytest.mark.parametrize("word", ["Total", "Average"])
def test_a_summary_word_may_be_a_category_in_a_long_table(word):
    rows = np.arange(3000)
    groups = np.resize([word, "Men", "Women"], len(rows))
    assert_untouched(pd.DataFrame({"group": groups, "a": rows * 7 % 101, "b": rows * 3 % 53}))
