"""What a user has to know about a fit: what was left out, assumed or undefined."""

from collections.abc import Iterator

import numpy as np

from ..design import Design, Penalty, row_numbers
from ..models import Assumptions, Fit, Posterior, SolverCheck, has_many_minima
from ..solvers import Finished, StandardTerms, is_separated
from ..wording import counted, decimals, listing, number, percentage

_CHEAP_CELLS = 2_000_000


def fit_notes(fit: Fit) -> tuple[str, ...]:
    """Return the notes on the fit's rows, its terms, and its penalty or solver."""
    design = fit.design
    if fit.model.penalty:
        return (*design.notes, *_on_penalty(design, fit.model.penalty))
    if not fit.inference.is_plain:
        return design.notes
    if design.family.is_least_squares:
        return (*design.notes, *_on_least_squares(fit), *_on_solver(fit.solver_check))
    if not design.family.has_curvature:
        return (*design.notes, *_on_the_median(fit))
    return (*design.notes, *_on_solver(fit.solver_check))


def posterior_notes(posterior: Posterior, assumed: Assumptions) -> tuple[str, ...]:
    design, notes = posterior.design, []
    if design.spec.has_error_bars:
        notes.append("Here the bars only weight the rows. The size of the noise is set by β.")
    if assumed.prior_precision == 0:
        return (*design.notes, *notes)
    if assumed.standardise and not design.n_cases:
        notes.append("With no rows to standardise by, the prior sits on the raw coefficients.")
    if (
        assumed.noise_precision is None
        and posterior.inference.noise**2 < 1e-9 * design.tss / design.n_cases
    ):
        notes.append(
            "The terms can match the target exactly, so the evidence finds no noise and the "
            "intervals may be far too narrow. If there is noise, set its precision β by hand."
        )
    if assumed.prior_precision is None and posterior.is_just_the_prior:
        notes.append(
            "The evidence is highest with every slope held at zero: these terms explain no more "
            "than noise would. The narrow intervals come from that prior, not from the data."
        )
    return (*design.notes, *notes)


def _on_least_squares(fit: Fit) -> Iterator[str]:
    design = fit.design
    if design.spec.has_error_bars and (design.is_exact or not fit.summary.df_residual):
        yield "The fit passes through every row, so its intervals rest on the error bars alone."
    elif fit.inference.df == 0:
        yield (
            "There are as many coefficients as rows, so the fit is exact whatever the data. "
            "Standard errors, p-values, adjusted R², F and the residual checks are undefined."
        )
    elif design.is_exact:
        yield (
            "The fit is exact: the residuals are only rounding noise, so p-values, residual "
            "checks and outlier flags do not apply."
        )
    else:
        yield from _on_lone_rows(design)
    if not design.spec.intercept:
        rows = design.observations
        about_mean = rows.weight_unit * np.sum(rows.pooled(rows.y - rows.mean) ** 2)
        centred = 1 - fit.summary.rss / about_mean
        worse = ": this model does worse than predicting the mean" if centred < -1e-9 else ""
        yield (
            "Without an intercept R² is uncentred: it is measured against zero, not the mean, and "
            f"cannot be compared with the ordinary R². Against the mean it is {decimals(centred)}"
            f"{worse}."
        )
    elif not design.spec.terms:
        yield "With no features the model is just the mean: R² is 0 and F is undefined."


def _on_the_median(fit: Fit) -> Iterator[str]:
    if not fit.inference.has_errors:
        yield "The fit passes through every row, so standard errors and p-values are undefined."
    elif has_many_minima(fit):
        yield (
            "Other coefficients fit exactly as well, just as any value between the middle two is "
            "a median of an even number of values. Another program may give one of those."
        )


def _on_lone_rows(design: Design) -> Iterator[str]:
    """Yield a note on any rows that the model matches exactly, whatever their target is."""
    lone = np.zeros(len(design.observations), dtype=bool)
    levels: list[str] = []
    for name, variable in design.observations.variables.items():
        if variable.levels is not None:
            codes = design.observations.inputs[name].astype(int)
            alone = np.bincount(codes, design.observations.counts) == 1
            levels += [f"{name} = {variable.levels[code]}" for code in np.flatnonzero(alone)]
            lone |= alone[codes]
    if len(lone) * design.n_terms <= _CHEAP_CELLS:
        lone = design.leverages == 1
    cause = f"{listing(levels)} each rest on one row. " if levels else ""
    if len(levels) == 1:
        cause = f"{levels[0]} rests on one row. "
    rows = listing(row_numbers(design.observations.index[lone]))
    so = "whatever the target, so the standardised residual and influence are undefined there."
    if lone.sum() == 1:
        yield f"{cause}Row {rows} has leverage 1: the model matches it {so}"
    elif lone.any():
        yield f"{cause}Rows {rows} have leverage 1: the model matches them {so}"


def _on_solver(found: SolverCheck | None) -> Iterator[str]:
    if found is None:
        return
    title, solution = found.solver.title, found.solution
    agreement = f"agree with the exact ones, shown here, to {counted(int(found.digits), 'digit')}"
    if isinstance(solution, Finished):
        finishing = counted(solution.steps - solution.noisy_steps, "step")
        yield (
            f"{title} took {counted(solution.noisy_steps, 'step')}, and the noise of its batches "
            f"left a coefficient {percentage(solution.noisy_share_off, 2)} off. After {finishing} "
            f"more on all the rows, its coefficients {agreement}."
        )
    elif found.solver.is_iterative:
        yield f"{title} took {counted(solution.steps, 'step')}. Its coefficients {agreement}."
    else:
        yield f"{title} gives coefficients that {agreement}."


def _on_penalty(design: Design, penalty: Penalty) -> Iterator[str]:
    yield (
        f"A {penalty.kind} penalty with λ = {number(penalty.strength)} pulls the coefficients "
        "towards zero on purpose, so ordinary standard errors, intervals and p-values do not "
        "apply and none are given."
    )
    if is_separated(design):
        cause = "The classes are separated, wholly or in part"
        if not design.family.has_classes:
            cause = f"{design.spec.target} is as low or as high as it can be in some kind of row"
        yield (
            f"{cause}: with no penalty, some coefficients would grow without end. Their size is "
            "set by λ, not by the data."
        )
    labels = [design.labels[at] for at in np.flatnonzero(StandardTerms(design).is_constant)]
    if len(labels) == 1:
        yield f"{labels[0]} never changes and so gets a coefficient of 0."
    elif labels:
        yield f"{listing(labels)} never change and so get a coefficient of 0."


def loss_in_force(design: Design, kind: str) -> str:
    """Return the sentence that says which loss a penalised fit minimises."""
    convention = design.spec.convention
    divisor = ", whose SDs divide by ⟦m⟧ − 1" if convention.ddof else ""
    terms = f"standardised terms{divisor}" if convention.standardise else "raw terms"
    intercept = "charged too" if convention.penalises_intercept else "free"
    form = convention.penalised_loss(kind, design.family)
    said = f"The fit minimises {form.words}, on {terms}."
    return f"{said} The intercept is {intercept}." if design.spec.intercept else said
