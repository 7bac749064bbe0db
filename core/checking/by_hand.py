"""Least squares on a small table, line by line, in exact fractions."""

from fractions import Fraction

import numpy as np
import pandas as pd

from ..courses import DIVISORS, loss_words
from ..descent import GradientDescent, Run, descend
from ..design import Design, row_numbers
from ..errors import InputError
from ..solvers import ModelProblem
from ..wording import number, subscript

_MOST_ROWS, _MOST_TERMS, _STEPS = 30, 5, 3
_LONGEST_FRACTION = 28

Section = list[str | pd.DataFrame]


def worked_by_hand(problem: ModelProblem, rate: float) -> dict[str, Section]:
    """Return the working, section by section. The descent is in the problem's own coordinates.

    A counted row is listed once, and enters every sum as often as it counts.
    """
    design = problem.design
    refuse_unless_by_hand(design)
    rows, labels = design.observations, design.labels
    x, y = _exact(design.encoding.original_matrix(rows.inputs, len(rows))), _exact(design.y)
    n = _exact(np.ones(len(y)) if rows.counts is None else rows.counts)
    xtx, xty = (x.T * n) @ x, (x.T * n) @ y
    theta = _solve(xtx, xty)
    residuals, centre = y - x @ theta, n @ y / n.sum() if design.spec.intercept else Fraction(0)
    rss, tss = n @ residuals**2, n @ (y - centre) ** 2
    symbols = [f"⟦θ⟧{subscript(at + (not design.spec.intercept))}" for at in range(len(labels))]
    numbers = pd.Index([*map(str, row_numbers(rows.index)), "Sum"], name="Row")
    data = np.column_stack([x, y])
    misses = np.column_stack([y, x @ theta, residuals, residuals**2])
    about = f"about the mean, {_both(centre)}" if design.spec.intercept else "about zero"
    data_table = _table([*data, n @ data], numbers, [*labels, rows.target.label])
    headings = ["Observed", "Fitted", "Residual", "Its square"]
    miss_table, about_counts = _table([*misses, n @ misses], numbers, headings, 6), []
    if rows.counts is not None:
        about_counts = ["In every sum, here and below, a row is multiplied by its count."]
        for table in (data_table, miss_table):
            table.insert(0, "Count", [*map(_decimal, [*n, n.sum()])], allow_duplicates=True)
    return {
        "The data": [data_table, *about_counts],
        "The normal equation": [
            "Each entry is the sum, down the rows, of a product of two columns. The last column is "
            "Xᵀ⟦y⟧, and the rest are XᵀX.",
            _table(
                np.column_stack([xtx, xty]),
                pd.Index(labels, name="Sum of products"),
                [*labels, rows.target.label],
            ),
        ],
        "Its solution": [
            "XᵀX⟦θ⟧ = Xᵀ⟦y⟧, solved by elimination.",
            pd.DataFrame(
                {
                    "Term": labels,
                    "Exactly": [*map(_fraction, theta)],
                    "In decimals": [*map(_decimal, theta)],
                },
                pd.Index(symbols, name="Coefficient"),
            ),
        ],
        "The residuals": [
            miss_table,
            f"RSS = {_both(rss)}. TSS, {about}, is {_both(tss)}.",
            f"R² = 1 − RSS/TSS = {_both(1 - rss / tss)}.",
        ],
        "The first steps of descent": _descent(problem, rate, symbols),
    }


def refuse_unless_by_hand(design: Design) -> None:
    spec, n_rows = design.spec, len(design.points)
    if not design.family.is_least_squares or spec.weights is not None:
        raise InputError("Working by hand is for least squares with no weights.")
    if spec.offset is not None:
        raise InputError("Working by hand takes no offset. Take it off the target first.")
    if n_rows > _MOST_ROWS or design.n_terms > _MOST_TERMS:
        raise InputError(
            f"Working by hand has room for {_MOST_ROWS} rows and {_MOST_TERMS} coefficients. This "
            f"model has {n_rows:,} rows and {design.n_terms} coefficients."
        )


def _exact(values: np.ndarray) -> np.ndarray:
    """Return the values as the fractions that they are written as, so that 0.1 is a tenth."""
    return np.vectorize(lambda value: Fraction(f"{value:.15g}"), otypes=[object])(values)


def _solve(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Return θ by Gauss–Jordan elimination. XᵀX is positive definite, so no pivot is zero."""
    rows = np.column_stack([left, right])
    for at in range(len(rows)):
        pivot = rows[at] / rows[at, at]
        rows = rows - np.outer(rows[:, at], pivot)
        rows[at] = pivot
    return rows[:, -1]


def _descent(problem: ModelProblem, rate: float, symbols: list[str]) -> Section:
    trace = descend(problem, Run(GradientDescent(rate), _STEPS, in_full=True))
    gradients = [update.gradient for update in trace.updates]
    values = np.column_stack([trace.path, trace.losses, gradients])
    columns = [*symbols, "J", *(f"∂J/∂{symbol}" for symbol in symbols)]
    table = pd.DataFrame(values, pd.Index(trace.steps, name="Step"), columns)
    divisor = DIVISORS[problem.design.spec.convention.ddof]
    terms = (
        f"standardised terms, whose SDs divide by {divisor}"
        if problem.is_standardised
        else "raw terms"
    )
    loss = loss_words(problem.loss.convention)
    said = f"⟦θ⟧ ← ⟦θ⟧ − α∇J, with α = {number(rate, 6)} and J = {loss}, on {terms}."
    return [said, table.map(lambda value: number(value, 6))]


def _table(rows: object, index: pd.Index, columns: list[str], digits: int = 15) -> pd.DataFrame:
    return pd.DataFrame(rows, index, columns).map(lambda value: _decimal(value, digits))


def _decimal(value: Fraction, digits: int = 8) -> str:
    return number(float(value), digits)


def _fraction(value: Fraction) -> str:
    text = str(value)
    return text.replace("-", "−") if len(text) <= _LONGEST_FRACTION else "too long"


def _both(value: Fraction) -> str:
    """Return the value as a decimal, after its fraction if that tells anything."""
    is_telling = value.denominator > 1 and len(str(value)) <= _LONGEST_FRACTION
    return f"{_fraction(value)} = {_decimal(value)}" if is_telling else _decimal(value)
