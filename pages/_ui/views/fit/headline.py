"""What Fit leads with: the equation, R² and the typical miss. The other numbers come later."""

import math

import streamlit as st

from core.models import Fit
from core.wording import factor, number

from ...kit import equation_tex, headlines, show

_MISS = "Typical miss"


def lead(fit: Fit) -> None:
    numbers, meanings = headlines(fit)
    leading = {label: numbers[label] for label in _leading_labels(fit)}
    if fit.family.is_least_squares and not math.isnan(miss := fit.inference.noise):
        leading[_MISS] = f"× {factor(miss)}" if fit.target.is_logged else number(miss, 3)
    with st.container(horizontal=True, vertical_alignment="center", key="fit_lead"):
        with st.container(key="fit_equation"):
            show.formula(equation_tex(fit))
        with st.container(width="content", key="fit_scores"):
            show.metrics(leading, meanings | {_MISS: _about_the_miss(fit)})


def other_numbers(fit: Fit) -> None:
    numbers, meanings = headlines(fit)
    leading = _leading_labels(fit)
    st.subheader("More measures of the fit", anchor=False)
    show.metrics({label: numbers[label] for label in numbers if label not in leading}, meanings)


def _leading_labels(fit: Fit) -> list[str]:
    """Return the label of the share that is explained, and of the test set's score if any."""
    return [*headlines(fit)[0]][: 2 if fit.test_score else 1]


def _about_the_miss(fit: Fit) -> str:
    row = "a row" if fit.design.spec.weights is None else "a row of average weight"
    scale = "as a factor" if fit.target.is_logged else f"in the units of {fit.target.label}"
    return f"How far {row} usually lies from the fit, {scale}: the residual standard error."
