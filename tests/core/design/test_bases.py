import numpy as np
import pytest
from scipy import stats

from core import Gaussian, InputError, Sigmoid, Spline, fit_linear
from core.design.bases import BASES
from core.design.form_codes import form_code, form_from_code
from tests.support.data import mixed_frame


@pytest.mark.parametrize("name", BASES)
def test_every_basis_replays_on_new_rows_what_it_learnt(name):
    frame = mixed_frame()
    fit = fit_linear(frame, "y", ["a"], forms={"a": BASES[name]()})
    np.testing.assert_allclose(fit.predict(frame.head(3)), fit.fitted.head(3))
    x = fit.design.encoding.original_matrix({"a": frame.a.to_numpy()}, len(frame))
    np.testing.assert_allclose(fit.estimates, np.linalg.lstsq(x, frame.y)[0], rtol=1e-7)


@pytest.mark.parametrize("name", BASES)
def test_every_basis_survives_being_written_down(name):
    assert form_from_code(form_code(BASES[name]())) == BASES[name]() == form_from_code(name)


@pytest.mark.parametrize(
    "code", ["", "magic", "polynomial:x", "polynomial:99", "log:1", "power:nan"]
)
def test_a_damaged_code_is_refused(code):
    with pytest.raises(InputError):
        form_from_code(code)


def test_bumps_and_steps_sit_in_the_middle_of_equal_parts():
    x = np.linspace(0, 8, 17)
    bumps, steps = (form.evaluate(x, form.learn(x)) for form in (Gaussian(4), Sigmoid(4)))
    for centre, bump, step in zip([1, 3, 5, 7], bumps, steps, strict=True):
        np.testing.assert_allclose(bump, stats.norm.pdf(x, centre, 2) / stats.norm.pdf(0, 0, 2))
        np.testing.assert_allclose(step, stats.logistic.cdf(x, centre, 2 / 3))


def test_a_spline_on_heavily_tied_values_stays_continuous():
    x = np.array([0.0] * 50 + [1, 2, 3, 4, 5, 6])
    curves = np.array(Spline(6).evaluate(np.linspace(0, 6, 601), Spline(6).learn(x)))
    assert np.abs(np.diff(curves)).max() < 0.03
    np.testing.assert_allclose(curves.sum(axis=0)[200:], 1)
