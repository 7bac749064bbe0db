"""Workspaces of format version 2, and lesson files that state no version.

Where a default has changed since, the old one is written out. Where a fault has been mended, and
the numbers change with it, a note says so.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...reading import read_table
from ...tables import ReadOptions, examples, parse_json, weight_power_for
from ..as_read import Opened, options_and_edits, with_work
from ..unchosen import Choices, Unchosen, as_it_was
from .guesses import start_of_version_2, tally_of_version_2
from .old_steps import with_old_steps

# What gives back a column of each kind that the reader has since learnt to read another way.
_TYPE_THEN = {"marks": "category", "ranges": "date"}
_ON_RAW_TERMS = ("ng", "bishop", "sklearn")


def from_first_lessons(
    name: str, content: bytes | None, choices: Choices
) -> tuple[Choices, list[str]]:
    """Return a lesson's link as it has to be now, and what its users should be told."""
    notes: list[str] = []
    if content is None:
        return example_of_version_2(name, choices, notes), notes
    options, edits = options_and_edits(choices)
    options = without_later_learning(content, options)
    table, choices = read_table(content, options), with_work(choices, options, edits)
    start = start_of_version_2(table.frame) or ("", [])
    return upload_of_version_2(Opened(choices, table, Unchosen(*start)), notes), notes


def without_later_learning(content: bytes, options: ReadOptions) -> ReadOptions:
    """Return options under which the file reads as it did in the release of version 2."""
    table = read_table(content, options)
    if any(note.kind == "titles" for note in table.said):
        options = replace(options, header_row=table.set_aside[0].line)
        table = read_table(content, options)
    types = [
        (n.column, _TYPE_THEN[n.kind]) for n in table.said if n.column and n.kind in _TYPE_THEN
    ]
    if types:
        options = replace(options, column_types=(*options.column_types, *types))
        table = read_table(content, options)
    while question := next((each for each in table.questions if each.kind), None):
        answer, _ = question.choices[0 if question.field == "is_data" else -1]
        options = replace(options, **{question.field: answer})
        table = read_table(content, options)
    return options


def example_of_version_2(name: str, choices: Choices, notes: list[str]) -> Choices:
    """Return the choices with the old defaults written out."""
    notes += mended_solvers(choices)
    if choices.keys() & {"step", "test_rule"} and name in examples() and name != "synthetic":
        with suppress(InputError):  # the page names reading options or edits that are damaged
            table = read_table(examples()[name].path, options_and_edits(choices)[0])
            choices, _ = with_old_steps(choices, table, notes)
    return _with_old_defaults(choices)


def upload_of_version_2(saved: Opened, notes: list[str]) -> Choices:
    """Return the choices with the old defaults and the old starting model written out."""
    notes += mended_solvers(saved.choices)
    choices, prepared = with_old_steps(saved.choices, saved.table, notes)
    frame, start = saved.table.frame, saved.unchosen[:2]
    if prepared.test is not None:  # the features were picked on the training rows
        frame = frame.drop(prepared.test.index, errors="ignore")
        start = start_of_version_2(frame) or start
    tally = tally_of_version_2(prepared.table.frame if prepared.plan.steps else frame)
    then = Unchosen(*start, *tally) if tally else Unchosen(*start)
    return _with_old_defaults(as_it_was(choices, frame, then))


def _with_old_defaults(choices: Choices) -> Choices:
    choices = dict(choices)
    if "kept" in choices:
        choices["kept"] = [_kept_model(code) for code in choices["kept"]]
    if _last(choices, "course") not in ("", "slopewise"):
        choices.setdefault("errors", ["auto"])
    if weight_power_for(_last(choices, "weights")) != 1:
        choices.setdefault("weight_power", ["1"])
    with suppress(ValueError):
        if float(_last(choices, "lambda")) == 0:  # it stood for Automatic
            del choices["lambda"]
    return choices


def _kept_model(code: str) -> str:
    with suppress(ValueError):
        match parse_json(code):
            case [name, dict(model), *group]:
                parts = [name, {"errors": ["auto"]} | model, *group]
                return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    return code


def mended_solvers(choices: Choices) -> Iterator[str]:
    """Yield a sentence for each mended fault that changes this model's coefficients."""
    penalty, course = _last(choices, "penalty"), _last(choices, "course")
    if penalty in ("", "none"):
        if _last(choices, "solver") in ("sgd", "minibatch"):
            yield "Its solver used to stop short of the exact fit, so its numbers have changed."
        return
    chosen = _last(choices, "standardise_penalty")
    is_on_raw_terms = chosen == "false" if chosen else course in _ON_RAW_TERMS
    if course == "islr" and _last(choices, "intercept") in ("false", "0", "off"):
        yield "With no intercept, ISLR’s penalty is now glmnet’s, so its numbers have changed."
    elif is_on_raw_terms:
        yield (
            "A penalty on raw terms is now worked out exactly, and chosen from a range that suits "
            "them, so its numbers may have changed."
        )
    elif penalty == "lasso":
        yield "If two of its terms are the same, the first now takes their whole coefficient."


def _last(choices: Choices, name: str) -> str:
    return "".join(choices.get(name, [])[-1:])
