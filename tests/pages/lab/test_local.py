"""Local regression, against statsmodels' lowess."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.nonparametric.smoothers_lowess import lowess

from core.demos import Smoother, sweep_spans
from core.design import model_spec
from core.models import Model
from core.rounding import round_places
from core.validation import Split
from tests.support.data import example
from tests.support.pages import open_page, words


def waves(n_rows=40):
    random = np.random.default_rng(0)
    x = random.uniform(0, 9, n_rows)
    counts = random.integers(1, 4, n_rows)
    return pd.DataFrame({"x": x, "y": np.sin(x) + random.normal(0, 0.2, n_rows), "n": counts})


def design_of(frame, **options):
    return Model(model_spec("y", ["x"], **options)).design(frame)


def theirs(frame, span, places, x="x", y="y"):
    return lowess(frame[y], frame[x], span, it=0, xvals=np.atleast_1d(places))


@pytest.mark.parametrize(("n_rows", "tolerance"), [(40, 1e-10), (5_000, 2e-3)])
def test_it_is_lowess_and_a_counted_row_is_so_many_rows(n_rows, tolerance):
    frame, places, spans = waves(n_rows), np.linspace(0, 9, 19), np.array([0.2, 0.5, 1.0])
    rows = design_of(frame, counts="n").observations
    written_out = frame.loc[frame.index.repeat(frame["n"])]
    expected = np.array([theirs(written_out, span, places) for span in spans])
    assert Smoother.of(rows, "x").heights(places, spans) == pytest.approx(expected, abs=tolerance)


def test_weights_multiply_the_windows():
    frame = waves()
    smoother = Smoother.of(design_of(frame, weights="n").observations, "x")
    apart = frame["x"] - 4
    reach = np.sort(apart.abs())[19]
    weights = frame["n"] * np.clip(1 - (apart.abs() / reach) ** 3, 0, 1) ** 3
    slope, height = np.polyfit(apart, frame["y"], 1, w=np.sqrt(weights))
    found = smoother.lines(np.array([4.0]), np.array([0.5]))
    assert np.ravel(found) == pytest.approx([height, slope, reach])


def test_a_window_of_tied_rows_gives_their_mean():
    frame = pd.DataFrame({"x": np.repeat([0.0, 2, 4], 10), "y": np.arange(30.0)})
    smoother = Smoother.of(design_of(frame).observations, "x")
    assert smoother.heights(np.array([0.0, 1, 2]), np.array([0.2]))[0] == pytest.approx(
        [4.5, 9.5, 14.5]
    )


def test_validation_leaves_each_row_out():
    frame = waves()
    sweep = sweep_spans(design_of(frame), "x", Split("loo"))
    misses = [y - theirs(frame.drop(at), 0.3, x)[0] for at, x, y, _ in frame.itertuples()]
    assert sweep.errors.at[30, "validation"] == pytest.approx(np.mean(np.square(misses)))
    assert 10 <= sweep.lowest <= sweep.advised <= 40


def test_the_points_stops_are_round():
    assert round_places(0.013, 0.3)[:3] == [0.02, 0.03, 0.04]
    assert round_places(1871, 1970)[::24] == [1872, 1920, 1968]


def test_the_page_draws_the_line_at_the_point_that_is_chosen():
    app = open_page("basis", example="engel", basis="local", span=40, local_at=1000)
    height = theirs(example("engel"), 0.4, 1000.0, "Income", "Food spending")[0]
    assert f"Their line passes through {height:.1f}" in words(app)
    assert "for a measurement" in words(open_page("basis", example="visits", basis="local"))
