"""Which standard errors a fit has, and why."""

import numpy as np

from ..diagnostics import has_runs, neighbour_correlation
from ..models import ROW_ORDER, Errors, Fit, looks_uneven
from ..wording import counted, decimals, listing, number, p_value, percentage
from .lab.error_bars import chi_squared_sentence, scatter_note
from .wandering import wandering_note

_FEW_CLUSTERS = 20
_MOST_SMALL_MEANS = 0.2  # of the rows, by Cochran's rule
_UNEVEN = (
    "The spread of the residuals is uneven, so these textbook intervals may hold the truth far "
    "less often than they say. Automatic errors allow for that."
)


def errors_note(fit: Fit) -> str:
    if note := wandering_note(fit):
        return note
    ignores_runs = not fit.errors.is_automatic and not fit.errors.allows_for_runs
    said = [_kind_note(fit), lone_terms_note(fit), _unchecked_runs_note(fit)]
    if ignores_runs and has_runs(fit):
        said.append(
            f"Neighbours {time_order(fit)} miss alike, which these errors do not allow for."
        )
    return " ".join(filter(None, said))


def _unchecked_runs_note(fit: Fit) -> str:
    """Return a warning if the rows have a time, which only least squares checks for runs."""
    time = fit.design.observations.structure.time
    if time is None or fit.family.is_least_squares or fit.model.errors.kind != "auto":
        return ""
    if fit.errors.allows_for_runs or not fit.inference.has_errors:
        return ""
    order = "the table’s order" if time == ROW_ORDER else f"order of {time}"
    return (
        "With this noise, automatic errors do not allow for runs in time. If neighbours "
        f"in {order} miss alike, the intervals are too narrow: choose Newey–West errors."
    )


def _kind_note(fit: Fit) -> str:
    errors = fit.errors
    if fit.design.spec.has_error_bars and (note := scatter_note(fit)) is not None:
        return note
    if errors.is_textbook and not errors.is_automatic and fit.summary.is_overdispersed:
        return (
            f"{_capitalised(_extra_spread(fit))}, so these textbook intervals are too narrow and "
            "their p-values too small. Automatic errors allow for that."
        )
    if errors.is_textbook and fit.model.errors.kind == "quasi" and fit.inference.is_plain:
        return "These rows have no dispersion to allow for, so the errors are the textbook’s."
    if errors.is_textbook:
        return _UNEVEN if not errors.is_automatic and looks_uneven(fit) else ""
    faults = []
    if "ar1" in errors.kinds:
        faults.append(f"rows that are neighbours {time_order(fit)} miss alike")
    if errors.is_uneven:
        faults.append("the spread of the residuals is uneven")
    if errors.is_overdispersed:
        faults.append(_extra_spread(fit))
    elif "quasi" in errors.kinds:
        faults.append("so few rows give only a rough shape for the noise")
    if not errors.is_automatic:
        return f"Intervals and p-values use {_errors_in_words(fit)}."
    if not faults:
        return ""  # there are only groups, which have a line of their own
    said = f"{listing(faults)}, so intervals and p-values use {_errors_in_words(fit)}"
    if errors.clusters:
        said = f"{listing(faults)}, and the intervals allow for that too"
    elif "quasi" in errors.kinds:
        said = f"{listing(faults)}, so intervals are widened, and p-values raised, to allow for it"
    return f"{_capitalised(said)}."


def _capitalised(said: str) -> str:
    return f"{said[0].upper()}{said[1:]}"


def _extra_spread(fit: Fit) -> str:
    """Return a clause on how much more than their family's the counts vary."""
    summary, noise = fit.summary, f"{fit.family.title} noise"
    if fit.design.spec.has_error_bars:
        return (
            f"the scatter is {number(summary.dispersion**0.5, 2)} times what the error bars allow"
        )
    if not summary.is_overdispersed:
        return f"the counts may vary more than {noise} would"
    return f"the counts have {number(summary.dispersion, 2)} times the variance of {noise}"


def _errors_in_words(fit: Fit) -> str:
    errors = fit.errors
    if errors.clusters:
        return _clusters_in_words(errors)
    return {
        "quasi": f"the textbook’s variances times a dispersion of {number(fit.summary.dispersion)}",
        "ar1": f"AR(1) errors, with a correlation of {decimals(errors.correlation, 2)}",
        "newey_west": f"Newey–West errors with {counted(errors.lags, 'lag')}, {time_order(fit)}",
    }.get(errors.kind, "robust errors, which let each row have its own spread")


def _clusters_in_words(errors: Errors) -> str:
    column, count, _ = errors.clusters[0]
    said = f"errors clustered by {column}, in {counted(count, 'group')}"
    if errors.kind == "cr2":
        return f"{said}, corrected for few or unequal groups (CR2)"
    return f"{said}: so few make them rough" if count < _FEW_CLUSTERS else said


def dispersion_sentence(fit: Fit) -> str:
    """Return what the spread of counts says of their family, or nothing for other models."""
    summary = fit.summary
    if summary.shape == np.inf:
        return (
            "The counts vary no more than Poisson noise would, so the shape is infinite and this "
            "is Poisson’s fit. Poisson noise says the same with one parameter fewer."
        )
    if summary.shape > 0:
        shape = number(summary.shape)
        return (
            f"A count’s variance is its mean + mean² / {shape}. That last number is the shape (R’s "
            "theta): the smaller it is, the more the counts vary beyond Poisson’s."
        )
    if np.isnan(summary.dispersion) or fit.design.spec.has_error_bars:
        return ""
    verdict = "about as much as"
    if summary.dispersion > summary.NOTICEABLE_DISPERSION:
        verdict = "more than" if summary.is_overdispersed else "perhaps more than"
    elif summary.dispersion < 1 / summary.NOTICEABLE_DISPERSION and summary.pearson_p_value > 0.95:
        verdict = "less than"
    return (
        f"The counts vary {verdict} {fit.family.title} noise would: the dispersion is "
        f"{number(summary.dispersion, 3)}, and 1 is expected."
    )


def goodness_of_fit_sentence(fit: Fit) -> str:
    """Return the tests of fit by deviance and by Pearson's χ², or nothing if there are none."""
    summary = fit.summary
    if fit.design.spec.has_error_bars:
        return chi_squared_sentence(fit)
    if np.isnan(summary.deviance_p_value):
        return ""
    said = (
        f"Test of fit, on {counted(int(summary.df_residual), 'degree')} of freedom: the deviance "
        f"is {number(summary.deviance)} ({_chance(summary.deviance_p_value)}) and Pearson’s χ² is "
        f"{number(summary.pearson_chi_squared)} ({_chance(summary.pearson_p_value)})."
    )
    if summary.small_means_share > _MOST_SMALL_MEANS:
        few = "successes, or failures" if fit.family.takes_trials else "events"
        return (
            f"{said} These p-values are only rough: {percentage(summary.small_means_share, 2)} of "
            f"the rows expect fewer than {summary.SMALL_MEAN} {few}, which is too few for the test."
        )
    if min(summary.deviance_p_value, summary.pearson_p_value) < 0.05:
        return (
            f"{said} The model misses by more than chance: suspect a missing term or extra spread."
        )
    return f"{said} The model misses by no more than chance explains."


def _chance(p: float) -> str:
    written = p_value(p)
    return f"p {written}" if written.startswith("<") else f"p = {written}"


def lone_terms_note(fit: Fit) -> str:
    """Return why some coefficients have no interval, or nothing if none rests on one group."""
    if not fit.inference.has_blind_spots:
        return ""
    terms = [*fit.coefficients.index[fit.coefficients["std_error"].isna()]]
    if not terms:
        return ""
    columns = listing((each.column for each in fit.errors.clusters), "or")
    rest, have = ("rests", "it has") if len(terms) == 1 else ("each rest", "they have")
    return (
        f"{listing(terms)} {rest} on a single {columns}, so {have} no interval or p-value: with "
        "one group, an effect cannot be told from that group’s own luck."
    )


def spread_note(fit: Fit) -> str:
    if fit.design.spec.has_error_bars:
        return "A new row is given the error bar of the rows at a like height."
    if not fit.inference.spread:
        return ""
    names = (
        each.variable.name if each.variable else "the prediction"
        for each in fit.inference.spread.drivers
    )
    return f"Prediction intervals follow the spread, which changes with {listing(names)}."


def time_order(fit: Fit) -> str:
    name = fit.inference.timeline.name if fit.inference.timeline else ROW_ORDER
    return "in the table’s order" if name == ROW_ORDER else f"in order of {name}"


def order_question(fit: Fit) -> str:
    """Return a warning if neighbours miss alike and no time explains it, or else nothing."""
    alike = None if fit.inference.timeline else neighbour_correlation(fit)
    if not alike:
        return ""
    return (
        f"Neighbouring rows miss alike (correlation {decimals(alike, 2)}). If they are in time "
        "order, the intervals are too narrow."
    )


def unasked_order_note(fit: Fit, time: str | None) -> str:
    """Return `order_question` as a note for the library, which cannot ask it."""
    if time is not None or fit.errors.allows_for_runs:
        return ""
    way = f' Then pass errors="auto", with time="{ROW_ORDER}" or the name of a column.'
    question = order_question(fit)
    return question + way if question else ""
