"""Work saved when lags and test sets took the rows as they stood, with no time or groups.

That is workspaces up to format version 3, and lesson files up to version 2.
"""

from collections.abc import Iterator
from contextlib import suppress

from ...errors import InputError
from ...reading import read_table
from ...steps import OrderChoice, Plan, Prepared, find_order, prepare, step_from_code
from ...structure import NO_TIME, ROW_ORDER
from ...tables import Table, apply_what_fits, examples
from ..as_read import options_and_edits
from ..unchosen import Choices
from .old_steps import AS_THEY_STAND, old_hold_back


def from_before_order(
    name: str, content: bytes | None, choices: Choices, notes: list[str]
) -> Choices:
    """Return choices that keep a random test set's rows, and note the numbers that change."""
    test = choices.get("test", [])[-1:]
    if test == ["share"]:
        choices = {"test_groups": ["false"]} | choices
    if "step" not in choices and test not in (["last"], ["rule"]):
        return choices
    if content is None and (name == "synthetic" or name not in examples()):
        return choices
    with suppress(InputError):  # the page names reading options or edits that are damaged
        options, _ = options_and_edits(choices)
        table = read_table(examples()[name].path if content is None else content, options)
        return _in_time_order(table, choices, notes)
    return choices


def _in_time_order(table: Table, choices: Choices, notes: list[str]) -> Choices:
    edited = apply_what_fits(table, options_and_edits(choices)[1])
    steps = [step_from_code(code) for code in choices.get("step", [])]
    time, cluster = ("".join(choices.get(name, [])[-1:]) or None for name in ("time", "cluster"))

    def prepared(order: OrderChoice) -> Prepared:
        return prepare(edited, steps, old_hold_back(choices), len(table.frame), order)

    then, now = prepared(AS_THEY_STAND), prepared(OrderChoice(time, cluster, table))
    if now.failure and not then.failure:
        choices = choices | {"time": [ROW_ORDER if time else NO_TIME]}
        now = prepared(OrderChoice(NO_TIME, cluster, table))
        notes.append(
            "Its times do not put the rows in one order, so its steps follow the file’s order, "
            "and its standard errors no longer use a column of times."
        )
    notes += _changed_steps(now.plan)
    is_last = now.hold_back.method == "last"
    if is_last and now.held and not now.table.frame.index.equals(then.table.frame.index):
        notes.append(f"Its test rows are now {now.held.words}, so its numbers have changed.")
    return choices


def _changed_steps(plan: Plan) -> Iterator[str]:
    for step, action, read in zip(plan.steps, plan.actions, plan.inputs, strict=False):
        formula = action.expression
        if order := formula.order:
            adjacent = formula.in_order(find_order(read, AS_THEY_STAND))
            if not formula.series(read).equals(adjacent.series(read)):
                yield (
                    f"“{step.words}” used to take the row above. It now goes {order.words}, and "
                    "a lag jumps no gap, so its numbers have changed."
                )
