"""The words of a sheet that come of the model: what to fit, and how each answer is reached."""

from dataclasses import replace

import numpy as np

from ..checking import Calculation
from ..explain import equations, loss_in_force, loss_of_descent
from ..models import Errors, Fit, critical_value
from ..wording import counted, listing, number, raised
from .brief import Brief


def about_model(fit: Fit, brief: Brief) -> str:
    """Return all that a student has to know to fit the same model."""
    design, spec, needs = fit.design, fit.design.spec, {each.quantity for each in brief.questions}
    terms = listing(design.labels[int(spec.intercept) :], most=99) or "nothing but a constant"
    constant = "with an intercept" if spec.intercept else "with no intercept"
    said = [
        f"Fit a {fit.family.called} regression of {fit.target.observed_label} on {terms}, "
        f"{constant}."
    ]
    said += [note for note in design.notes if note != design.lost and "in all." not in note]
    if spec.counts:
        said.append(f"Each row stands for as many cases as {spec.counts} says.")
    if fit.target.is_logged or any(term.form.name == "log" for term in spec.terms):
        said.append("Logs are natural ones.")
    if fit.target.is_transformed and brief.at:
        said.append(f"Give predictions in the units of {spec.target}.")
    if fit.penalty:
        said.append(f"Use λ = {number(fit.penalty.strength, 15)}.")
        said.append(loss_in_force(design, fit.penalty.kind))
    if any(each.needs_errors for each in brief.questions):
        said.append(f"Use {Errors(fit.model.errors.kind).title} standard errors.")
    if needs & {"loss", "theta", "loss_after"}:
        said.append(loss_of_descent(spec, brief.loss, fit.penalty.kind if fit.penalty else None))
    if needs & {"theta", "loss_after"} and brief.standardise:
        divisor = "⟦m⟧ − 1" if spec.convention.ddof else "⟦m⟧"
        said.append(
            "To standardise a term, take off its mean and divide by its SD, whose divisor is "
            f"{divisor}."
        )
    if "r_squared" in needs and not fit.family.is_least_squares:
        said.append("R² here is the share of the deviance that is explained.")
    return " ".join(said)


def _n(value: float) -> str:
    return number(float(value), 6)


def working(asked: Calculation) -> str:
    """Return the last steps to the answer, with their numbers."""
    fit, summary, answer = asked.exact, asked.exact.summary, _n(asked.value)
    is_plain = fit.family.is_least_squares and not fit.penalty
    match asked.quantity:
        case "coefficient" | "prediction" | "successes":
            return (
                f"{_by_sums(asked) if is_plain else ''}The fit is {_equation(fit)}, which gives "
                f"{answer}."
            )
        case "r_squared" if fit.family.is_least_squares:
            return f"R² = 1 − RSS/TSS = 1 − {_n(summary.rss)}/{_n(summary.tss)} = {answer}."
        case "r_squared":
            return (
                "1 − deviance / null deviance = 1 − "
                f"{_n(summary.deviance)}/{_n(summary.null_deviance)} = {answer}."
            )
        case "sigma" if is_plain:
            return f"√(RSS/(⟦m⟧ − p)) = √({_n(summary.rss)}/{_n(summary.df_residual)}) = {answer}."
        case "std_error" if is_plain and asked.fit.errors.is_textbook:
            sigma = summary.tested_scale**0.5
            return (
                f"σ times the root of its entry in (XᵀX)⁻¹ is {_n(sigma)} × "
                f"√{_n((asked.value / sigma) ** 2)} = {answer}."
            )
        case "std_error":
            return (
                "It is the root of its entry in the coefficients’ covariance, "
                f"{_n(asked.value**2)}, and so {answer}."
            )
        case "coefficient_interval" | "ratio_interval":
            return _limit(asked)
        case "confidence_interval" | "prediction_interval":
            centre = replace(asked, quantity="prediction").value
            doubt = "the fit’s doubt there" + (
                " and a new row’s noise" if asked.quantity[0] == "p" else ""
            )
            return (
                f"The prediction is {_n(centre)}. Allowing for {doubt} moves it by "
                f"{_n(asked.value - centre)}, to {answer}."
            )
        case "ratio":
            return f"It is e to the coefficient: e^{_n(np.log(asked.value))} = {answer}."
        case "theta" | "loss_after":
            return _descent(asked)
        case "dispersion":
            return (
                "Pearson’s χ² / (⟦m⟧ − p) = "
                f"{_n(summary.pearson_chi_squared)}/{_n(summary.df_residual)} = {answer}."
            )
        case "deviance_drop":
            return (
                "The deviance without it, less that with it, is "
                f"{_n(summary.deviance + asked.value)} − {_n(summary.deviance)} = {answer}."
            )
    return f"At the fit, {_equation(fit)}, it comes to {answer}."


def _equation(fit: Fit) -> str:
    def side(terms: list) -> str:
        return " ".join(
            " · ".join([f"{each.sign} {each.size}".strip(), *(raised(*f) for f in each.factors)])
            for each in terms
        )

    said = "; ".join(f"{left} = {side(terms)}" for left, terms in equations(fit).items())
    return said.replace("= − ", "= −")


def _by_sums(asked: Calculation) -> str:
    """Return a simple line's own formulas, and a space, or nothing for any other model."""
    design, rows = asked.design, asked.design.observations
    if (
        asked.quantity != "coefficient"
        or design.n_terms != 2
        or not design.spec.intercept
        or rows.shares is not None
    ):
        return ""
    x, y = design.encoding.original_matrix(rows.inputs, len(rows))[:, 1], rows.y_less_offset
    sxy, sxx = (x - x.mean()) @ (y - y.mean()), np.sum((x - x.mean()) ** 2)
    return (
        f"The slope is Sxy/Sxx = {_n(sxy)}/{_n(sxx)}, and the line passes through the means, "
        f"({_n(x.mean())}, {_n(y.mean())}). "
    )


def _limit(asked: Calculation) -> str:
    estimate, error, limit = (
        replace(asked, quantity=each).value
        for each in ("coefficient", "std_error", "coefficient_interval")
    )
    df = asked.fit.inference.df_of(asked.in_units)
    name = "z" if np.isinf(df) else f"t on {counted(round(df), 'degree')} of freedom"
    sign = "−" if asked.end == "lower" else "+"
    said = (
        f"With {name}, {_n(estimate)} {sign} {_n(critical_value(asked.level, df))} × {_n(error)} "
        f"= {_n(limit)}."
    )
    return f"{said} e to that is {_n(asked.value)}." if asked.quantity == "ratio_interval" else said


def _descent(asked: Calculation) -> str:
    run = asked.descent
    assert run is not None

    def listed(values: np.ndarray) -> str:
        return f"({', '.join(map(_n, values))})"

    said = f"⟦θ⟧ = {listed(asked.theta)}"
    if run.steps:
        before = replace(asked, descent=run._replace(steps=run.steps - 1)).theta
        gradient = asked.problem.loss.gradient(before)
        said = (
            f"The last step is ⟦θ⟧ − α∇J = {listed(before)} − {_n(run.rate)} × {listed(gradient)} "
            f"= {listed(asked.theta)}"
        )
    return (
        f"{said}. There J is {_n(asked.value)}." if asked.quantity == "loss_after" else f"{said}."
    )
