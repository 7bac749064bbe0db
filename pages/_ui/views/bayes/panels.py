"""The prior, the intervals and the evidence on the Bayes page."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from core import InputError
from core.demos import evidence_by_size, growing_form
from core.design import Design, Penalty
from core.diagnostics import size_title
from core.explain import spread_note
from core.models import Assumptions, Model, Posterior, fit_posterior
from core.wording import counted, decimals, listing, number

from ...kit import curve_controls, intervals, show, widgets
from ...state import Setting, Workbench, choices, derived, settings
from . import figures

_posterior = derived(entries=16)(fit_posterior)
_evidence = derived(doing="Weighing each size")(evidence_by_size)
_fit = derived()(lambda design, penalty: Model(design.spec, penalty).estimate(design))


def choose_assumptions(even_noise: bool) -> Assumptions:
    advice = "On raw coefficients, the intercept among them, results depend on the data’s units."
    prior = widgets.segments("The prior N(0, I/α) sits on", settings.PRIOR_ON, help=advice)
    alpha = _precision("Prior precision α", settings.PRIOR_PRECISION)
    beta = _precision("Noise precision ⟦β⟧", settings.NOISE_PRECISION)
    st.caption("A precision is 1 / variance. Leave one empty to set it by the evidence.")
    return Assumptions(alpha, beta, prior == "standardised", even_noise)


def posterior_of(design: Design, assumed: Assumptions) -> Posterior:
    with st.spinner("Fitting…"):
        return _posterior(design, assumed)


def precisions(posterior: Posterior, assumed: Assumptions) -> None:
    alpha_from, beta_from = (
        "the evidence" if given is None else "hand"
        for given in (assumed.prior_precision, assumed.noise_precision)
    )
    prior = f"Prior precision α = {number(posterior.prior_precision)}, set by {alpha_from}."
    if posterior.design.n_terms == posterior.prior.n_flat:
        prior = "The intercept’s prior is flat and there is no other term, so α plays no part."
    whose = " for the average row" if posterior.uneven else ""
    show.caption(
        f"{prior} Noise precision ⟦β⟧ = {number(posterior.noise_precision)} "
        f"(σ = {number(posterior.inference.noise)}){whose}, set by {beta_from}. "
        f"With every row, the log evidence is {decimals(posterior.log_evidence, 3)}."
    )


def intervals_and_ridge(posterior: Posterior, assumed: Assumptions) -> None:
    design, credible = posterior.design, posterior.coefficients
    if assumed.prior_precision == 0:
        show.sentence(
            "With α = 0 the prior is flat and the posterior mean is least squares. A flat prior "
            "has no curves to draw and no evidence, so the intervals are shown."
        )
    try:
        confidence, refusal = _fit(design, None).coefficients.reindex(credible.index), ""
    except InputError as error:
        confidence, refusal = credible * float("nan"), str(error)
    show.chart(figures.intervals_figure(credible, confidence), "intervals")
    show.sentence(
        "Given the prior and the noise level, each coefficient lies in its credible interval with "
        "probability 95%. Least squares promises only that 95% of such intervals catch the truth."
    )
    if posterior.uneven:
        show.caption("Least squares and ridge are weighted here, by each row’s precision.")
    if refusal:
        show.caption(f"Least squares has no answer here. {refusal}")
    if len(credible) > figures.MOST_INTERVALS:
        show.caption(f"The first {figures.MOST_INTERVALS} terms are drawn; the table has them all.")
    columns = {
        "Posterior mean": _digits(credible["estimate"]),
        **_ridge_column(posterior, assumed),
        "95% credible interval": intervals(credible["lower"], credible["upper"]),
        "Least squares": _digits(confidence["estimate"]),
        "95% confidence interval": intervals(confidence["lower"], confidence["upper"]),
    }
    show.table(pd.DataFrame(columns, credible.index).rename_axis("Term"))
    terms = "standardised terms" if assumed.standardise else "raw coefficients, the intercept too"
    show.titled(
        "Ridge is the posterior mean.",
        f"Minus the log posterior is, but for constants, RSS/2⟦m⟧ + λ·½Σ⟦θ⟧² on the {terms}, with "
        f"λ = α / (⟦β⟧⟦m⟧) = {number(posterior.ridge_strength)}.",
    )


def evidence(design: Design, assumed: Assumptions) -> None:
    column = _choose_growth(design)
    table = _evidence(design, assumed, column)
    title = "Features" if column is None else size_title(growing_form(design, column))
    shown = {
        "Terms": table["terms"],
        "Log evidence": table["log_evidence"].map(partial(decimals, places=3)),
        "Probability": table["probability"].map(partial(decimals, places=3)),
    }
    left, right = st.columns([3, 2])
    with left:
        show.chart(figures.evidence_figure(table, title), "evidence")
    with right:
        show.table(pd.DataFrame(shown).rename_axis(title))
    best = int(table["log_evidence"].idxmax())
    size = f"degree {best}" if title == "Degree" else counted(best, title.lower()[:-1])
    if column is None and best:
        size += f" ({listing(design.spec.features[:best])})"
    show.sentence(
        f"The evidence, the probability of the data under a model, is highest at {size}. A larger "
        "model spreads its prior over more curves, so an idle term costs evidence without any "
        "rows being held out."
    )


def the_maths(posterior: Posterior, assumed: Assumptions) -> None:
    with st.expander("The maths"):
        show.formula(
            r"\theta \sim \mathcal N(0,\ I/\alpha), \qquad "
            r"⟦y⟧ \mid \theta \sim \mathcal N(X\theta,\ I/⟦β⟧)"
        )
        show.sentence("Gaussian times Gaussian is Gaussian, so the posterior is N(μ, S) with")
        show.formula(r"S^{-1} = \alpha I + ⟦β⟧ X^\top X, \qquad \mu = ⟦β⟧ S X^\top y")
        show.sentence(
            "Each row adds ⟦β⟧xxᵀ to the precision, so taking them one at a time, in any order, "
            "ends at the same posterior. As α falls to 0, μ becomes least squares. A new "
            "observation "
            "has variance"
        )
        show.formula(
            r"\underbrace{1/⟦β⟧}_{\text{noise}} + \underbrace{x^\top S x}_{\text{coefficients}}"
        )
        if posterior.uneven:
            show.sentence(
                "The spread is uneven here, so a row whose σ is s times the average row’s has "
                "⟦β⟧/s² in place of ⟦β⟧. Least squares’ residuals give s, which is then taken as "
                "known."
            )
        if assumed.standardise:
            show.sentence(
                "Here X holds the standardised terms, and an intercept has a flat prior. Other "
                "units then shift every log evidence by the same amount and change nothing else."
            )


def _precision(label: str, setting: Setting[float]) -> float | None:
    value = choices.get(setting)
    keep, hint = partial(choices.put, setting), "By the evidence"
    widgets.optional_number(
        label, setting.name, value, keep, min_value=0.0, format="%g", placeholder=hint
    )
    return value


def _choose_growth(design: Design) -> str | None:
    """Return the feature whose basis grows, or None to add one feature at a time."""
    numeric = curve_controls.feature_names(design)
    ways = {f"basis:{name}": f"The basis of {name}" for name in numeric}
    if len(design.spec.terms) > 1 or not numeric:
        ways = {"features": "Features, in order"} | ways
    with st.container(key="inline_growth"):
        way = widgets.select("What grows", settings.GROW.among(ways), width=360)
    return None if way == "features" else way.removeprefix("basis:")


def _ridge_column(posterior: Posterior, assumed: Assumptions) -> dict[str, pd.Series]:
    """Return ridge's coefficients, fitted afresh so that their agreement is seen, not assumed."""
    if not assumed.standardise:
        return {}
    try:
        ridge = _fit(posterior.design, Penalty("ridge", posterior.ridge_strength))
    except InputError:  # a constant target, which a prior can take and ridge refuses
        return {}
    return {"Ridge": _digits(ridge.coefficients["estimate"])}


def _digits(values: pd.Series) -> pd.Series:
    return values.map(lambda value: number(value, 6))


def caveats(bench: Workbench, posterior: Posterior) -> list[str]:
    """Return how the noise is spread, and what the data shows that this page does not allow for."""
    said = []
    if posterior.uneven:
        said.append(f"{spread_note(posterior)} A noisier row counts for less.")
    with suppress(InputError):
        errors = bench.robust_errors or bench.with_errors(bench.exact_fit).errors
        if errors.is_uneven and not posterior.uneven:
            said.append(
                "The spread is uneven, so these intervals may be too narrow. They follow it unless "
                "the noise is fixed: by a course, textbook errors, weights or your own ⟦β⟧."
            )
        if errors.allows_for_runs:
            said.append(
                "The intervals on this page take the rows to be independent, and so may be too "
                f"narrow. On Fit, {errors.title} errors do not."
            )
    return said
