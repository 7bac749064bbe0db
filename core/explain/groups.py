"""The one line that says how the rows belong together, and what follows from it."""

from ..design import Design
from ..models import ErrorChoice, Fit, find_groups
from ..validation import unit_kind
from ..wording import counted, listing


def groups_found(design: Design, groups: tuple[str, ...]) -> str:
    """Return a sentence that names the groups, or a panel's series and times."""
    rows, structure = design.points, design.points.structure
    panel = (structure.series, structure.time)
    if {*groups} <= {*panel} and structure.series and structure.time in rows.frame:
        series, times = (rows.column(str(name)).nunique() for name in panel)
        sizes = f"{series:,} series by {structure.series}, {times:,} times by {structure.time}"
        return f"The rows are a panel: {sizes}."
    each = (f"{counted(rows.column(name).nunique(), 'group')} by {name}" for name in groups)
    return f"The rows come in {listing(each)}."


def unheeded_groups(design: Design, choice: ErrorChoice) -> tuple[str, ...]:
    """Return the groups that automatic errors would find, if these errors do not look."""
    return () if design.points.structure.groups else find_groups(design, choice)


def groups_note(fit: Fit, unheeded: tuple[str, ...] = ()) -> str:
    """Return which groups the rows come in and what allows for them, or nothing if none."""
    groups = fit.design.points.structure.groups
    has_intervals = fit.inference.is_plain
    if not groups and not unheeded:
        return ""
    if not groups and has_intervals:
        follows = "These textbook intervals ignore that, and may be far too narrow."
    elif not groups:
        follows = "Validation ignores that here, and may flatter the model."
    elif _has_groups_as_a_feature(fit.design):
        follows = "Intervals allow for that. " if fit.errors.clusters else ""
        follows += "Validation predicts only the groups that the model has seen."
    elif fit.errors.clusters:
        follows = "Intervals and validation allow for that."
    elif has_intervals and not fit.errors.wandering:
        follows = "Validation allows for that, but these intervals do not."
    else:
        follows = "Validation allows for that."
    return f"{groups_found(fit.design, groups or unheeded)} {follows}"


def _has_groups_as_a_feature(design: Design) -> bool:
    """Return whether a category ties the model to its own groups, so that none can be left out."""
    has_category = any(each.is_category for each in design.points.variables.values())
    return has_category and unit_kind(design) == "rows"


def unasked_groups_note(fit: Fit) -> str:
    """Return `groups_note` for the library, which has no button to offer."""
    unheeded = unheeded_groups(fit.design, fit.model.errors)
    note = groups_note(fit, unheeded)
    if not unheeded:
        return note
    way = f'cluster="{unheeded[0]}"' if fit.model.penalty else 'errors="auto"'
    return f"{note} Pass {way} to allow for it."


def posterior_groups_note(design: Design) -> str:
    """Return a warning if the rows come in groups, which a posterior cannot allow for."""
    if not (groups := find_groups(design, ErrorChoice())):
        return ""
    return f"{groups_found(design, groups)} These intervals ignore that, and may be far too narrow."


def missing_category_note(name: str) -> str:
    return f"The misses differ by {name}, which the model leaves out."
