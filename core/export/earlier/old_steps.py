"""Steps saved when any number could stand for a condition, and a point always marked decimals."""

from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...steps import (
    AddRow,
    Derive,
    Fill,
    HoldBack,
    Keep,
    OrderChoice,
    Prepared,
    Step,
    Tree,
    parse,
    prepare,
    step_code,
    step_from_code,
    written,
)
from ...structure import NO_TIME
from ...tables import Table, apply_what_fits, column_kind, typed_number, written_number
from ...wording import counted
from ..as_read import options_and_edits
from ..unchosen import Choices

_CONDITIONS = {"and": 2, "or": 2, "not": 1, "ifelse": 1}  # how many arguments are conditions
_GIVES_TRUTH = ("<", "<=", ">", ">=", "==", "!=", "in", "and", "or", "not", "missing")
_REFUSAL = "where a condition is needed"
AS_THEY_STAND = OrderChoice(NO_TIME, NO_TIME)


def with_old_steps(choices: Choices, table: Table, notes: list[str]) -> tuple[Choices, Prepared]:
    """Return the choices with steps that do what they did, and the table that those give."""
    n_rows, edited = len(table.frame), apply_what_fits(table, options_and_edits(choices)[1])
    steps = [step_from_code(code) for code in choices.get("step", [])]
    steps = [_with_old_numbers(step, table, notes) for step in steps]
    prepared = prepare(edited, steps, HoldBack(), n_rows, AS_THEY_STAND)
    while _REFUSAL in prepared.failure:
        at = len(prepared.plan.actions)  # the step that failed
        step = steps[at]
        if not isinstance(step, Derive | Fill | Keep):
            break
        spelt_out = _spelt_out(step.formula, isinstance(step, Keep), notes)
        if spelt_out == step.formula:
            break
        steps[at] = replace(step, formula=spelt_out)
        prepared = prepare(edited, steps, HoldBack(), n_rows, AS_THEY_STAND)
    choices = dict(choices)
    if steps:
        choices["step"] = [step_code(step) for step in steps]
    for rule in choices.get("test_rule", [])[-1:]:
        if (
            _REFUSAL
            in prepare(edited, steps, HoldBack("rule", rule=rule), n_rows, AS_THEY_STAND).failure
        ):
            choices["test_rule"] = [_spelt_out(rule, True, notes)]
    for name, rows in prepared.filled.items():
        if "target" not in choices or choices["target"] == [name]:
            notes.append(
                f"{name} was filled in for {counted(len(rows), 'row')}. Such rows are no longer "
                f"fitted, so the numbers of a model of {name} have changed."
            )
    return choices, prepare(edited, steps, old_hold_back(choices), n_rows, AS_THEY_STAND)


def old_hold_back(choices: Choices) -> HoldBack:
    last = {name: texts[-1] for name, texts in choices.items() if texts}
    with suppress(ValueError):
        match last.get("test"):
            case "share":
                share, seed = int(last.get("test_share", 25)), int(last.get("test_seed", 0))
                if 0 < share < 100 and seed >= 0:
                    return HoldBack("share", share / 100, seed)
            case "last":
                return HoldBack("last", last=int(last.get("test_last", 0)) or None)
            case "rule":
                return HoldBack("rule", rule=last.get("test_rule", ""))
    return HoldBack()


def _spelt_out(formula: str, is_condition: bool, notes: list[str]) -> str:
    """Return the formula with `!= 0` after each number that stands for a condition."""
    try:
        now = written(_compared_with_zero(parse(formula), is_condition))
    except InputError:
        return formula
    if now != formula:
        notes.append(
            f"In {formula}, any number but 0 counted as true. It is now written {now}, which "
            "does the same: check on the Data page that you meant it."
        )
    return now


def _compared_with_zero(tree: Tree, is_condition: bool) -> Tree:
    conditions = _CONDITIONS.get(tree.text, 0) if tree.kind == "call" else 0
    parts = (_compared_with_zero(part, at < conditions) for at, part in enumerate(tree.parts))
    tree = replace(tree, parts=tuple(parts))
    if not is_condition or (tree.kind == "call" and tree.text in _GIVES_TRUTH):
        return tree
    return replace(tree, kind="call", text="!=", parts=(tree, Tree("number", "0", tree.at)))


def _with_old_numbers(step: Step, table: Table, notes: list[str]) -> Step:
    if not isinstance(step, AddRow):
        return step
    cells = dict(step.cells)
    for name, text in step.cells:
        is_number = name not in table.frame or column_kind(table.frame[name]) == "number"
        whole, point, decimals = text.strip().lstrip("-+").partition(".")
        is_plain = is_number and point and (whole + decimals).isdecimal()
        if is_plain and typed_number(text, table.settled) != float(text):
            cells[name] = written_number(float(text), table.settled)
            notes.append(f"In an added row, {name} is {cells[name]}, as {text} was then read.")
    return replace(step, cells=tuple(cells.items()))
