"""Which standard errors a fit has, and why."""

from ..diagnostics import has_runs, neighbour_correlation
from ..models import ROW_ORDER, Errors, Fit, looks_uneven
from ..wording import counted, decimals, listing
from .wandering import wandering_note

_FEW_CLUSTERS = 20
_UNEVEN = (
    "The spread of the residuals is uneven, so these textbook intervals may hold the truth far "
    "less often than they say. Automatic errors allow for that."
)


def errors_note(fit: Fit) -> str:
    if note := wandering_note(fit):
        return note
    ignores_runs = not fit.errors.is_automatic and not fit.errors.allows_for_runs
    said = [_kind_note(fit), lone_terms_note(fit)]
    if ignores_runs and has_runs(fit):
        said.append(
            f"Neighbours {time_order(fit)} miss alike, which these errors do not allow for."
        )
    return " ".join(filter(None, said))


def _kind_note(fit: Fit) -> str:
    errors = fit.errors
    if errors.is_textbook:
        return _UNEVEN if not errors.is_automatic and looks_uneven(fit) else ""
    faults = []
    if "ar1" in errors.kinds:
        faults.append(f"rows that are neighbours {time_order(fit)} miss alike")
    if errors.is_uneven:
        faults.append("the spread of the residuals is uneven")
    if not errors.is_automatic:
        return f"Intervals and p-values use {_errors_in_words(fit)}."
    if not faults:
        return ""  # there are only groups, which have a line of their own
    said = f"{listing(faults)}, so intervals and p-values use {_errors_in_words(fit)}"
    if errors.clusters:
        said = f"{listing(faults)}, and the intervals allow for that too"
    return f"{said[0].upper()}{said[1:]}."


def _errors_in_words(fit: Fit) -> str:
    errors = fit.errors
    if errors.clusters:
        return _clusters_in_words(errors)
    return {
        "ar1": f"AR(1) errors, with a correlation of {decimals(errors.correlation, 2)}",
        "newey_west": f"Newey–West errors with {counted(errors.lags, 'lag')}, {time_order(fit)}",
    }.get(errors.kind, "robust errors, which let each row have its own spread")


def _clusters_in_words(errors: Errors) -> str:
    column, count, _ = errors.clusters[0]
    said = f"errors clustered by {column}, in {counted(count, 'group')}"
    if errors.kind == "cr2":
        return f"{said}, corrected for few or unequal groups (CR2)"
    return f"{said}: so few make them rough" if count < _FEW_CLUSTERS else said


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
