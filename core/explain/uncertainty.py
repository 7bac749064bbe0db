"""Which standard errors a fit has, and why."""

from ..diagnostics import has_runs, neighbour_correlation
from ..models import ROW_ORDER, Fit, looks_uneven
from ..wording import counted, decimals, listing

_FEW_CLUSTERS = 20
_UNEVEN = (
    "The spread of the residuals is uneven, so these textbook intervals may hold the truth far "
    "less often than they say. Automatic errors allow for that."
)


def errors_note(fit: Fit) -> str:
    ignores_runs = not fit.errors.is_automatic and not fit.errors.allows_for_runs
    said = [_kind_note(fit)]
    if ignores_runs and has_runs(fit):
        said.append(
            f"Neighbours {time_order(fit)} miss alike, which these errors do not allow for."
        )
    return " ".join(filter(None, said))


def _kind_note(fit: Fit) -> str:
    errors = fit.errors
    if errors.is_textbook:
        return _UNEVEN if not errors.is_automatic and looks_uneven(fit) else ""
    rough = ": so few make them rough" if errors.groups < _FEW_CLUSTERS else ""
    groups, lags = counted(errors.groups, "group"), counted(errors.lags, "lag")
    use = "intervals and p-values use"
    said = {
        "ar1": f"{use} AR(1) errors, with a correlation of {decimals(errors.correlation, 2)}",
        "cluster": f"{use} errors clustered by {errors.cluster}, in {groups}{rough}",
        "newey_west": f"{use} Newey–West errors with {lags}, {time_order(fit)}",
    }.get(errors.kind, f"{use} robust errors, which let each row have its own spread")
    faults = []
    if errors.kind == "ar1":
        faults.append(f"rows that are neighbours {time_order(fit)} miss alike")
    if errors.is_uneven:
        faults.append("the spread of the residuals is uneven")
    said = f"{listing(faults)}, so {said}" if errors.is_automatic else said
    return f"{said[0].upper()}{said[1:]}."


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
