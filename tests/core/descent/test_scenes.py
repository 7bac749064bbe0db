import numpy as np
import pytest

from core.descent.loop import descend
from core.descent.scenes import scene_run
from tests.support.data import mixed_frame
from tests.support.descent import posed, textbook_matrix


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("features", ["a", "abc"])
def test_only_the_zigzag_and_the_divergence_cross_the_valley(features, seed):
    frame = mixed_frame(seed=seed)
    problem, x = posed(frame, "y", [*features]), textbook_matrix(frame, features)
    steepest = np.linalg.eigh(x.T @ x).eigenvectors[:, -1]
    found = {}
    for scene in ("too slow", "just right", "zigzag", "diverge"):
        trace = descend(problem, scene_run(problem, scene))
        sides = np.sign((trace.path[:6] - problem.optimum) @ steepest)
        found[scene] = trace.outcome, bool(np.all(sides[1:] != sides[:-1]))
    assert found == {
        "too slow": ("out of steps", False),
        "just right": ("converged", False),
        "zigzag": ("converged", True),
        "diverge": ("diverged", True),
    }
