"""Work saved when categories went by the alphabet, one class was set against all the rest, and
no column was taken for error bars.

That is workspaces up to format version 4, and lesson files up to version 3.
"""

from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...reading import read_table
from ...steps import OrderChoice, prepare, step_from_code
from ...tables import (
    Table,
    alphabetical,
    apply_what_fits,
    column_kind,
    examples,
    role_of,
    starting_model,
    weight_power_for,
)
from ..as_read import options_and_edits, with_work
from ..unchosen import Choices
from .old_steps import old_hold_back


def from_before_noise(name: str, content: bytes | None, choices: Choices) -> Choices:
    """Return choices that keep the order of every category, and a logistic model as it was."""
    if content is None and (name == "synthetic" or name not in examples()):
        return choices
    with suppress(InputError):  # the page names reading options, edits or steps that are damaged
        options, edits = options_and_edits(choices)
        table = read_table(examples()[name].path if content is None else content, options)
        typed = apply_what_fits(table, replace(edits, baselines=()))
        if reordering := _into_alphabetical_order(typed):
            edits = replace(edits, baselines=(*reordering, *edits.baselines))
            choices = with_work(choices, options, edits)
        ready = examples()[name].target if content is None else None
        if "family" not in choices and _has_many_classes(table, typed, choices, ready):
            choices = choices | {"family": ["logistic"]}
        if _could_have_error_bars(typed, choices):
            choices = {"error_bars": ["(none)"]} | choices
    return choices


def _could_have_error_bars(table: Table, choices: Choices) -> bool:
    """Return whether a column of the file, or one that a step names, might be taken for them."""
    numbers = [str(name) for name in table.frame.select_dtypes("number")]
    made = (getattr(step_from_code(code), "name", "") for code in choices.get("step", []))
    is_there = any(role_of(table.frame, name) == "error bar" for name in numbers)
    return is_there or any(weight_power_for(name) < 0 for name in made)


def _into_alphabetical_order(table: Table) -> list[tuple[str, str]]:
    """Return baselines that, put first one after another, give each column its earlier order."""
    columns = table.frame.select_dtypes("category").items()
    orders = {str(name): list(column.cat.categories) for name, column in columns}
    changed = {name: alphabetical(now) for name, now in orders.items() if now != alphabetical(now)}
    return [(name, level) for name, then in changed.items() for level in reversed(then)]


def _has_many_classes(table: Table, edited: Table, choices: Choices, ready: str | None) -> bool:
    """Return whether the target is text with three values or more."""
    steps = [step_from_code(code) for code in choices.get("step", [])]
    time, cluster = ("".join(choices.get(name, [])[-1:]) or None for name in ("time", "cluster"))
    order = OrderChoice(time, cluster, table)
    prepared = prepare(edited, steps, old_hold_back(choices), len(table.frame), order)
    start = ready or starting_model(table.frame).target
    target = (choices.get("target") or [prepared.plan.names_now([start])[start]])[-1]
    column = prepared.table.frame.get(target)
    return column is not None and column_kind(column) == "category" and column.nunique() > 2
