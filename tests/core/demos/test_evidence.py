import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from core import fit_bayesian
from core.demos.bias_variance import Sine
from core.demos.evidence import evidence_by_size
from core.design import observe
from core.design.bases import Basis
from core.design.design import encode_design
from core.design.spec import model_spec
from core.models.bayes import Assumptions


def test_log_evidence_by_degree_is_the_marginal_density_of_the_targets():
    sine = Sine(10)
    table = evidence_by_size(sine.design(Basis()), Assumptions(0.005, 11.1, False), "x")
    assert list(table.index) == list(range(10))
    for degree, found in table["log_evidence"].items():
        x = np.vander(sine.x, degree + 1)
        marginal = multivariate_normal(np.zeros(10), np.eye(10) / 11.1 + x @ x.T / 0.005)
        assert found == pytest.approx(marginal.logpdf(sine.samples(1)[0]))
    assert table["probability"].sum() == pytest.approx(1)


def test_features_come_in_in_order_on_the_same_rows_and_an_idle_one_costs_evidence():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(80, 3)), columns=[*"abc"])
    frame["y"] = frame.a + frame.b + rng.normal(size=80)
    frame.loc[:4, "c"] = np.nan
    table = evidence_by_size(
        encode_design(observe(frame, model_spec("y", ["a", "b", "c"]))), Assumptions(), None
    )
    expected = [fit_bayesian(frame[5:], "y", [*"abc"][:size]).log_evidence for size in range(4)]
    assert_allclose(table["log_evidence"], expected)
    assert table["log_evidence"].idxmax() == 2
