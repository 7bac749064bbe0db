"""Clean tables of every shape come through unchanged and unasked."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(
    st.integers(0, 2**32),
    st.integers(6, 80),
    st.lists(st.sampled_from(sorted(COLUMNS)), min_size=1, max_size=4),
    st.sampled_from([1, 1, 2, 12]),
    st.booleans(),
)
def test_any_clean_table(seed, rows, kinds, copies, is_labelled):
    random = np.random.default_rng(seed)
    kinds = [*kinds * copies, "ratings"]
    columns = {f"v{at}": COLUMNS[kind](random, rows) for at, kind in enumerate(kinds)}
    assert_untouched(pd.DataFrame((labels(rows) if is_labelled else {}) | columns))


@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_sparse_ticks_beside_labels(share):
    random = np.random.default_rng(1)
    for _ in range(10):
        ticks = pd.DataFrame(random.binomial(1, share, (40, 60))).add_prefix("f")
        assert_untouched(pd.DataFrame(labels(40)).join(ticks))


@pytest.mark.parametrize("word", ["Total", "Average"])
def test_a_summary_word_may_be_a_category_in_a_long_table(word):
    rows = np.arange(3000)
    groups = np.resize([word, "Men", "Women"], len(rows))
    assert_untouched(pd.DataFrame({"group": groups, "a": rows * 7 % 101, "b": rows * 3 % 53}))
