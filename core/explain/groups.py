"""The one line that says how the rows belong together, and what follows from it."""

from ..design import Design
from ..models import ErrorChoice, Fit, find_groups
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
    elif fit.errors.clusters:
        follows = "Intervals and validation allow for that."
    elif has_intervals:
        follows = "Validation allows for that, but these intervals do not."
    else:
        follows = "Validation allows for that."
    return f"{groups_found(fit.design, groups or unheeded)} {follows}"


def unasked_groups_note(fit: Fit) -> str:
    """Return `groups_note` for the library, which has no button to offer."""
    unheeded = unheeded_groups(fit.design, fit.model.errors)
    note = groups_note(fit, unheeded)
    return f'{note} Pass errors="auto" to allow for it.' if unheeded else note


def missing_category_note(name: str) -> str:
    return f"The misses differ by {name}, which the model leaves out."
