"""The chosen steps and test set, applied to a table."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core import InputError
from core.reading import Wanted, read_new_rows
from core.steps import HoldBack, OrderChoice, Prepared, Step, prepare
from core.tables import (
    Question,
    ReadOptions,
    Table,
    column_kind,
    digest_of,
    open_questions,
    parse_json,
    to_json,
)

from . import choices, menu, settings
from .memo import derived
from .menu import File
from .model.rows import RowOffer
from .parsers import checked_choices
from .setting import UNFIT, Choices


def chosen_steps() -> tuple[Step, ...]:
    return tuple(choices.get(settings.STEP))


def chosen_hold_back(original: Table) -> HoldBack:
    method, rule = choices.get(settings.TEST), choices.get(settings.TEST_RULE)
    if method == "share":
        share, seed = choices.get(settings.TEST_SHARE), choices.get(settings.TEST_SEED)
        takes, seeks = choices.get(settings.TEST_GROUPS), _seeks_groups(choices.current())
        return HoldBack("share", share / 100, seed, takes_groups=takes, seeks_groups=seeks)
    if method == "last":
        return HoldBack("last", last=choices.get(settings.TEST_LAST))
    if method == "file":
        try:
            return HoldBack("file", file=test_table(original))
        except InputError as error:
            choices.warn(f"The file of test rows cannot be used. {error}")
    return HoldBack("rule", rule=rule) if method == "rule" and rule else HoldBack()


def chosen_order(original: Table) -> OrderChoice:
    time, cluster = (choices.get(each) or None for each in (settings.TIME, settings.CLUSTER))
    return OrderChoice(time, cluster, original)


def choices_of_order(made: Choices) -> Choices:
    """Return the choices about the model that also decide what a lag or a test set takes."""
    found = {
        each.name: made[each.name]
        for each in (settings.TIME, settings.CLUSTER)
        if each.name in made
    }
    if settings.TEST.read(made) == "share" and not _seeks_groups(made):
        found[settings.ERRORS.name] = ["classical"]
    return found


def _seeks_groups(made: Choices) -> bool:
    """Return whether groups are sought. With textbook errors they are not, to match the book."""
    return RowOffer(None, made, {}, "").error_kinds.read(made) != "classical"


def prepared(
    before: Table, steps: Sequence[Step], hold_back: HoldBack, original: Table
) -> Prepared:
    """Return the table after the steps and the split. `original` is the table before any edits."""
    if not steps and hold_back == HoldBack():
        return _untouched(before)
    return _prepared(before, tuple(steps), hold_back, len(original.frame), chosen_order(original))


def test_file() -> File | None:
    return menu.attached(_test_label())[1]


def test_file_name() -> str:
    return menu.attached(_test_label())[0]


def test_table(original: Table) -> Table | None:
    """Return the test file's rows, read with the answers so far. A question may be left."""
    file = test_file()
    return read_test_file(file, original, choices.get(settings.TEST_READING)) if file else None


def answer_about_test_file(question: Question, value: Any) -> None:
    answers = replace(choices.get(settings.TEST_READING), **{question.field: value})
    choices.put(settings.TEST_READING, to_json(answers))


def keep_test_file(file: File | None) -> None:
    """Attach a file of test rows, or none, and let the last go unless other data uses it."""
    label, held = _test_label(), choices.current().get(settings.TEST_FILE.name)
    choices.put(settings.TEST_FILE, file and file.digest[:16])
    data_sets = menu.work().data_sets.values()
    if held and all(each.choices.get(settings.TEST_FILE.name) != held for each in data_sets):
        menu.attach(label, None)
        choices.history().leave_out(settings.TEST_FILE.name, held)  # Undo cannot bring it back
    if file:
        menu.attach(_test_label(), file)


@derived(entries=2)
def read_test_file(file: File, original: Table, answers: ReadOptions) -> Table:
    asked = open_questions(original.frame)
    wanted = {
        name: Wanted(column_kind(each), getattr(each.dtype, "categories", ()))
        for name, each in original.frame.items()
        if name not in asked
    }
    rows = read_new_rows(file.content, wanted, original.settled, answers)
    digest = digest_of(file.digest.encode(), (original.digest, answers))
    if rows.question:
        return Table(rows.frame[[]], digest, questions=(rows.question,))
    if not (shared := [name for name in wanted if name in rows.frame]):
        raise InputError("It has none of the first file’s columns.")
    return Table(rows.frame[shared], digest)


def follow_names(now: Mapping[str, str | None]) -> None:
    """Rename the columns in the choices. A new name of None means that the column has gone."""
    choices.replace_all(_followed(choices.current(), now))
    renames = {old: new for old, new in now.items() if new}  # a kept model must not lose a feature
    with suppress(*UNFIT, TypeError):
        kept = [parse_json(text) for text in choices.current().get("kept", [])]
        for parts in kept:
            parts[1] = _followed(checked_choices(parts[1]), renames)
            for pair in parts[2:]:
                pair[0] = renames.get(pair[0], pair[0])
        if kept:
            choices.update({"kept": [json.dumps(each, ensure_ascii=False) for each in kept]})


def _followed(before: Choices, now: Mapping[str, str | None]) -> Choices:
    made = dict(before)
    for name in made.keys() & settings.COLUMN_CHOICES:
        made[name] = [new for old in made[name] if (new := now.get(old, old)) is not None]
        if not made[name] and name != "features":
            del made[name]
    forms = {old: made.pop(f"form.{old}") for old in now if f"form.{old}" in made}
    made |= {f"form.{now[old]}": form for old, form in forms.items() if now[old]}
    if pairs := [
        [now.get(each, each) for each in pair] for pair in settings.INTERACTIONS.read(made)
    ]:
        made[settings.INTERACTIONS.name] = [
            json.dumps(pair, ensure_ascii=False) for pair in pairs if all(pair)
        ]
    return made


def _test_label() -> str:
    return f"test rows {choices.get(settings.TEST_FILE)}"


_untouched = derived()(Prepared)
_prepared = derived(entries=12)(prepare)
