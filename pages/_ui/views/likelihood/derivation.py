"""From Gaussian errors to R² in eight steps, each filled in with the data. No streamlit here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Indices
from core.courses import loss_words
from core.demos import (
    Trial,
    as_power_of_ten,
    baseline,
    density,
    design_rows,
    normal_equation,
    rows_of_cases,
)
from core.design import Design
from core.wording import counted, decimals, listing, number

from ...kit import tex_number
from ...state import derived

_GRADIENT_FACTORS = {"RSS/2m": r"\frac{1}{⟦m⟧}", "RSS/m": r"\frac{2}{⟦m⟧}", "RSS/2": "", "RSS": "2"}
_MOST_SHOWN = 5  # rows or columns of a matrix


@dataclass(frozen=True)
class FilledStep:
    """A sentence in plain text, and formulas in TeX that may wrap between each other."""

    sentence: str
    formulas: list[str]


def model(trial: Trial) -> FilledStep:
    design = trial.fit.design
    rows, terms = _end_rows(design), _ends(design.n_terms)
    some = design.points.take(rows)
    has_ones = design.spec.intercept
    columns = listing(["x₀ = 1", *design.labels[1:]] if has_ones else design.labels)
    size = f"⟦m⟧ = {counted(design.n_cases, 'row')} and {counted(design.n_terms, 'column')}"
    role = (
        "The ones make ⟦θ⟧₀ the intercept" if has_ones else "With no intercept there is no x₀ = 1"
    )
    x = _matrix(design_rows(design, rows)[:, terms], design.n_cases, design.n_terms)
    h = _vector(trial.hypothesis(some.inputs, len(some)), design.n_cases)
    return FilledStep(
        f"Each row’s prediction, ⟦h⟧, is its values times the coefficients, ⟦θ⟧, added up. "
        f"The table of values, X, has {size}: {columns}. {role}.",
        [
            rf"⟦h⟧ = X\theta = {x}",
            _vector(trial.theta[terms], design.n_terms),
            f"= {h},",
            f"⟦y⟧ = {_vector(some.y, design.n_cases)}",
        ],
    )


def errors(trial: Trial) -> FilledStep:
    design = trial.fit.design
    misses = _vector(trial.misses(_end_rows(design)), design.n_cases)
    return FilledStep(
        f"Assume that {design.target.label} is ⟦θ⟧ᵀx plus an unseen Gaussian error ε, "
        "new in each row. If this ⟦θ⟧ were true, ε would be:",
        [
            r"\begin{aligned} ⟦y⟧_i &= \theta^\top x_i + \varepsilon_i \\ \varepsilon_i &\sim "
            rf"N(0, \sigma^2) \\ \sigma &= {tex_number(trial.sigma, 6)} \end{{aligned}}",
            rf"\varepsilon = ⟦y⟧ - X\theta = {misses}",
            r"p(\varepsilon_i) = \frac{1}{\sigma\sqrt{2\pi}}\, e^{-\varepsilon_i^2 / 2\sigma^2}",
        ],
    )


def likelihood(trial: Trial) -> FilledStep:
    m = trial.fit.design.n_cases
    misses = trial.misses(_end_rows(trial.fit.design))
    factors = [tex_number(each, 3) for each in density(misses, trial.sigma)]
    mantissa, exponent = as_power_of_ten(trial.log_likelihood)
    first, *rest = _with_gap(factors, m, r"\cdots")
    return FilledStep(
        "The errors are independent, so the points’ densities multiply. As a function of ⟦θ⟧ and "
        "σ, their product is the likelihood.",
        [
            r"L = \prod_{i=1}^{⟦m⟧} \frac{1}{\sigma\sqrt{2\pi}} "
            r"\exp\left(-\frac{(⟦y⟧_i - \theta^\top x_i)^2}{2\sigma^2}\right)",
            f"= {first}",
            *(rf"\times\; {factor}" for factor in rest),
            rf"= {tex_number(mantissa, 3)}{{\times}}10^{{{exponent}}}",
        ],
    )


def logarithm(trial: Trial) -> FilledStep:
    constant, misfit, total = (
        tex_number(decimals(value, 2))
        for value in (trial.constant, trial.misfit, trial.log_likelihood)
    )
    return FilledStep(
        "The logarithm makes a sum with the same peak. Its first term has no ⟦θ⟧ in it, so it "
        "cannot affect which ⟦θ⟧ is best.",
        [
            r"\log L = -⟦m⟧ \log(\sigma\sqrt{2\pi}) - \frac{\mathrm{RSS}}{2\sigma^2}",
            rf"= -{_count(trial.fit.design.n_cases)}"
            rf" \log({tex_number(trial.sigma, 6)}\sqrt{{2\pi}})"
            rf" - \frac{{{tex_number(trial.rss, 6)}}}{{2 \cdot {_squared(trial.sigma)}}}",
            f"= {constant} - {misfit} = {total}",
        ],
    )


def cost(trial: Trial) -> FilledStep:
    below = loss_words(trial.loss).partition("/")[2]
    m = _count(trial.fit.design.n_cases)
    counted_out = below.replace("2⟦m⟧", r"2 \cdot ⟦m⟧").replace("⟦m⟧", m)
    squares = r"\sum_{i=1}^{⟦m⟧} (\theta^\top x_i - ⟦y⟧_i)^2"
    rss = tex_number(trial.rss, 6)
    return FilledStep(
        "What is left is −RSS over a positive number, so the likeliest ⟦θ⟧ is the one with the "
        "least squares, whatever σ is. Any multiple of RSS will do for J, and courses differ.",
        [
            rf"J(\theta) = \frac{{1}}{{{below}}} {squares} = \frac{{\mathrm{{RSS}}}}{{{below}}}",
            rf"= \frac{{{rss}}}{{{counted_out}}} = {tex_number(trial.cost, 6)}",
        ]
        if below
        else [rf"J(\theta) = {squares} = \mathrm{{RSS}}", f"= {rss}"],
    )


def gradient(trial: Trial) -> FilledStep:
    design = trial.fit.design
    terms = _ends(design.n_terms)
    state = (
        f"Downhill is a {'lower' if trial.nudge > 0 else 'higher'} coefficient of "
        f"{design.labels[trial.term]}."
        if trial.nudge
        else "At the best ⟦θ⟧ it is zero."
    )
    factor = _GRADIENT_FACTORS[trial.loss]
    misses = _vector(-trial.misses(_end_rows(design)), design.n_cases)
    return FilledStep(
        f"The gradient weighs each row’s miss by its features, and points uphill. {state}",
        [
            rf"\nabla J = {factor} X^\top (X\theta - ⟦y⟧)",
            rf"= {factor.replace('⟦m⟧', _count(design.n_cases))} X^\top {misses}",
            f"= {_vector(trial.scale * trial.gradient[terms], design.n_terms)}",
        ],
    )


def normal(trial: Trial) -> FilledStep:
    fit, p = trial.fit, trial.fit.design.n_terms
    xtx, xty = _normal_equation(fit.design)
    return FilledStep(
        "Setting ∇J = 0 gives XᵀX⟦θ⟧ = Xᵀ⟦y⟧, solved in one go. It has a single answer because no "
        "column of X is a combination of the others.",
        [
            rf"\underbrace{{{_matrix(xtx, p, p)}}}_{{X^\top X}} \theta",
            rf"= \underbrace{{{_vector(xty, p)}}}_{{X^\top ⟦y⟧}}",
            rf"\Rightarrow\; \hat\theta = {_vector(fit.estimates[_ends(p)], p)}",
        ],
    )


def r_squared(trial: Trial) -> FilledStep:
    parts = trial.fit.summary
    rss, tss = tex_number(parts.rss, 6), tex_number(parts.tss, 6)
    centred = trial.fit.design.spec.intercept
    mean = number(baseline(trial.fit.design))
    about = f"the mean, {mean}" if centred else "zero, as there is no intercept"
    deviation = r"(⟦y⟧_i - \bar ⟦y⟧)" if centred else "⟦y⟧_i"
    return FilledStep(
        f"At the best ⟦θ⟧ the squares about {about}, split exactly into a part explained, "
        f"{number(parts.explained, 6)}, and RSS. {'R²' if centred else 'The uncentred R²'} is the "
        "explained share. Adding a feature never lowers it, so nearer 1 is not always better.",
        [
            rf"\mathrm{{RSS}} = \sum (⟦y⟧_i - \hat ⟦y⟧_i)^2 = {rss},",
            rf"\mathrm{{TSS}} = \sum {deviation}^2 = {tss},",
            rf"R^2 = 1 - \frac{{\mathrm{{RSS}}}}{{\mathrm{{TSS}}}} = 1 - \frac{{{rss}}}{{{tss}}}"
            f" = {tex_number(decimals(parts.r_squared))}",
        ],
    )


STEPS: dict[str, Callable[[Trial], FilledStep]] = {
    "model": model,
    "errors": errors,
    "likelihood": likelihood,
    "log": logarithm,
    "cost": cost,
    "gradient": gradient,
    "normal": normal,
    "r_squared": r_squared,
}


@derived()
def _normal_equation(design: Design) -> tuple[Floats, Floats]:
    return normal_equation(design, _ends(design.n_terms))


def _end_rows(design: Design) -> Indices:
    return rows_of_cases(design, _ends(design.n_cases))


def _ends(count: int) -> Indices:
    """Return every position of a few, or the first three and the last of many."""
    return np.arange(count) if count <= _MOST_SHOWN else np.array([0, 1, 2, count - 1])


def _with_gap(shown: Sequence[str], count: int, gap: str) -> list[str]:
    return list(shown) if len(shown) == count else [*shown[:-1], gap, shown[-1]]


def _matrix(values: Iterable[Iterable[float]], n_rows: int, n_columns: int) -> str:
    """Return a matrix of this size in TeX, given the entries at its `_ends`."""
    rows = [_with_gap([tex_number(v, 6) for v in row], n_columns, r"\cdots") for row in values]
    gap = " & ".join(r"\ddots" if cell == r"\cdots" else r"\vdots" for cell in rows[0])
    body = r" \\ ".join(_with_gap([" & ".join(row) for row in rows], n_rows, gap))
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def _vector(values: Floats, length: int) -> str:
    return _matrix(values[:, None], length, 1)


def _count(count: int) -> str:
    return tex_number(float(count))


def _squared(value: float) -> str:
    text = tex_number(value, 6)
    return f"({text})^2" if "times" in text else f"{text}^2"
