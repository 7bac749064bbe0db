"""A draft as a lesson file, with no more of the teacher's data than its views use."""

import base64
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePath
from urllib.parse import urlencode

import pandas as pd

from core import InputError
from core.export import plain_file, rows_in_use
from core.steps import step_code
from core.tables import Table, to_json, unique_names

from ...state import Choices, File, choices, derived, preparation, settings, sources
from .builder import Draft, View, file_of
from .files import MOST_DATA_BYTES, VERSION

_PREPARING = (
    *("edits", "step", "test", "test_share", "test_seed"),
    *("test_groups", "test_last", "test_rule"),
)


@dataclass(frozen=True, eq=False)
class Carried:
    """A table that the lesson file holds."""

    frame: pd.DataFrame
    whole: Table  # that it is taken from
    content: bytes
    choices: Choices  # that read and prepare it, in place of the teacher's


def carried_tables(draft: Draft) -> dict[str, tuple[Carried, list[View]]]:
    """Return the lesson's tables by name, each with the views that prepare it alike."""
    making = ("reading",) if draft.has_whole_tables else ("reading", *_PREPARING)
    groups: dict[str, list[View]] = defaultdict(list)
    for view in draft.views:
        if view.digest:
            made = {name: view.choices[name] for name in making if name in view.choices}
            if made.keys() & {"step", "test"}:
                made |= preparation.choices_of_order(view.choices)
            groups[json.dumps([view.digest, made])].append(view)
    stems = unique_names(PurePath(file_of(views[0])[0]).stem for views in groups.values())
    tables = {}
    for stem, (key, views) in zip(stems, groups.items(), strict=True):
        name, file = file_of(views[0])
        if file is None:
            raise InputError(f"This tab could not bring back {name}. Upload it again.")
        columns = frozenset(name for view in views for name in view.columns)
        targets = frozenset(name for view in views for name in view.choices.get("target", []))
        wanted = None if draft.has_whole_tables else columns
        tables[f"{stem}.csv"] = _carried(file, key, wanted, targets), views
    if sum(len(table.content) for table, _ in tables.values()) > MOST_DATA_BYTES:
        raise InputError(f"A lesson’s data is at most {MOST_DATA_BYTES // 10**6} MB.")
    return tables


def lesson_file(draft: Draft) -> bytes:
    links = {
        view.id: _link(view, {"example": [view.example], **view.choices}) for view in draft.views
    }
    data = []
    for name, (table, views) in carried_tables(draft).items():
        replaced = ("reading",) if draft.has_whole_tables else ("reading", *_PREPARING)
        for view in views:
            own = {each: texts for each, texts in view.choices.items() if each not in replaced}
            links[view.id] = _link(view, {"upload": [name], **table.choices, **own})
        text = base64.b64encode(table.content).decode()
        data += ["", "[[data]]", _line("name", name), _line("base64", text)]
    lines = [f"version = {VERSION}", _line("title", draft.title), _line("summary", draft.summary)]
    for at in range(0, len(draft.views), 2):
        question, *answers = draft.views[at : at + 2]
        lines += ["", "[[steps]]", _line("link", links[question.id]), _line("ask", question.words)]
        lines += [_line("show", question.picture)] if question.picture else []
        lines += [_line("predict", question.predict)] if question.predict.strip() else []
        lines += [_line("then", links[answer.id]) for answer in answers]
        lines += [_line("then_show", answer.picture) for answer in answers if answer.picture]
        lines.append(_line("answer", answers[0].words if answers else ""))
    return "\n".join([*lines, *data, ""]).encode()


@derived(entries=20)
def _carried(
    file: File, key: str, wanted: frozenset[str] | None, targets: frozenset[str]
) -> Carried:
    """Return the `wanted` columns of the rows in use, or with None the whole table as read."""
    with choices.trying(json.loads(key)[1]):
        whole = sources.read(file, sources.chosen_options(), sources.chosen_edits().excluded_rows)
        edited = sources.edited(whole, sources.chosen_edits())
        steps, hold_back = preparation.chosen_steps(), preparation.chosen_hold_back(whole)
        order = preparation.chosen_order(whole)
        made = dict(choices.current())  # less any that did not fit
    if wanted is None:
        content, options, _ = plain_file(whole.frame, whole.settled)
        return Carried(whole.frame, whole, content, {"reading": [to_json(options)]})
    part = rows_in_use(edited, steps, hold_back, len(whole.frame), targets, order)
    frame = part.table.frame[part.columns_for(wanted)]
    content, options, baselines = plain_file(frame, whole.settled)
    made |= {"reading": [to_json(options)], "edits": [to_json(baselines)]}
    made["step"] = [step_code(step) for step in part.steps]
    if part.hold_back != hold_back:
        made |= {settings.TEST.name: ["rule"], settings.TEST_RULE.name: [part.hold_back.rule]}
    own = preparation.choices_of_order(made)  # each view states these for itself
    made = {n: texts for n, texts in made.items() if texts not in ([], ["{}"]) and n not in own}
    return Carried(frame, whole, content, made)


def _link(view: View, made: Choices) -> str:
    return f"/{view.page}?{urlencode({n: texts or [''] for n, texts in made.items()}, doseq=True)}"


def _line(key: str, text: str) -> str:
    """Return a line of TOML, whose strings are written as JSON's are."""
    return f"{key} = {json.dumps(text, ensure_ascii=False)}".replace("\x7f", " ")
