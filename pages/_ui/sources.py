"""Where the table comes from: an example, a synthetic recipe, or a file kept in this session."""

import gc
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from typing import TypeVar

import streamlit as st

from core import InputError, ReadOptions, Table, read_table
from core.export.workspace import Workspace
from core.limits import MAX_FILE_BYTES
from core.tables import Edits, apply_edits
from core.tables.examples import Example, examples
from core.tables.synthetic import Recipe, synthetic_table

from . import choices
from .memo import derived
from .progress import progress_bar

T = TypeVar("T", ReadOptions, Edits)

DataSet = tuple[str, str]  # ("upload", its name) or ("example", its name)

_MOST_UPLOADS = 20
_MOST_BYTES = 2 * MAX_FILE_BYTES
_SMALL_RECIPE_CELLS = 20_000
ACROSS_DATA_SETS = ("present", "lesson", "lesson_step")
# These say nothing about the data, so a link can set them for a file that is uploaded afterwards.
_INTO_AN_UPLOAD = ("solver", "optimiser", "rate", "steps", "standardise", "loss")


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Source:
    title: str
    original: Table  # as read
    table: Table  # after the user's edits
    example: Example | None = None
    file: File | None = None


def uploads() -> dict[str, File]:
    return st.session_state.setdefault("uploads", {})


def selected() -> DataSet:
    if (name := choices.text("upload")) in uploads():
        return "upload", name
    return "example", choices.get("example", next(iter(examples())), lambda n: examples()[n].name)


def switch_to(kind: str, name: str, start: choices.Choices | None = None) -> None:
    """Each data set keeps its own model, edits and settings, unless `start` replaces them."""
    _, by_data_set = all_choices()
    before = choices.current()
    choices.replace_all(by_data_set.get((kind, name), {}) if start is None else start)
    for carried in ACROSS_DATA_SETS:
        choices.put(carried, before.get(carried))
    choices.forget("upload", "example")
    choices.put(kind, name)


def portable_choices() -> choices.Choices:
    names = (*ACROSS_DATA_SETS, *_INTO_AN_UPLOAD)
    return {name: values for name, values in choices.current().items() if name in names}


def all_choices() -> tuple[DataSet, dict[DataSet, choices.Choices]]:
    """Which data set is in use, and the choices made on each."""
    by_data_set = st.session_state.setdefault("choices by data set", {})
    by_data_set[selected()] = choices.current()
    return selected(), by_data_set


def restore_choices(in_use: DataSet, by_data_set: dict[DataSet, choices.Choices]) -> None:
    switch_to(*in_use, by_data_set[in_use])
    uploaded = {key: made for key, made in all_choices()[1].items() if key[0] == "upload"}
    st.session_state["choices by data set"] = uploaded | by_data_set


def add_upload(file: File, start: choices.Choices | None = None) -> None:
    """Make a file the current data. One that cannot be used raises, and changes nothing."""
    reading, edits = ("".join((start or {}).get(key, [])) or "{}" for key in ("reading", "edits"))
    table = read(file, from_json(ReadOptions, reading))
    edited(table, from_json(Edits, edits))
    kept = uploads()
    names = (f"{file.name} ({copy})" if copy > 1 else file.name for copy in range(1, len(kept) + 2))
    name = next(name for name in names if name not in kept or kept[name].content == file.content)
    start = portable_choices() if start is None and name not in kept else start
    kept.pop(name, None)
    kept[name] = file
    switch_to("upload", name, start)
    _drop_oldest_uploads()


def _drop_oldest_uploads() -> None:
    kept = uploads()
    while len(kept) > _MOST_UPLOADS or sum(len(f.content) for f in kept.values()) > _MOST_BYTES:
        del kept[oldest := next(iter(kept))]
        all_choices()[1].pop(("upload", oldest), None)
        choices.warn(f"{oldest}, the oldest upload, has left the menu to make room.")
        gc.collect()


def workspace(source: Source) -> Workspace:
    kind, name = selected()
    left_out = (*ACROSS_DATA_SETS, "upload", "example")
    saved = {key: [*values] for key, values in choices.current().items() if key not in left_out}
    return Workspace(name, source.file.content if source.file and kind == "upload" else None, saved)


def read(file: File, options: ReadOptions) -> Table:
    with progress_bar("Reading the file") as progress:
        return _read(file, options, progress=progress)


def read_quietly(file: File, options: ReadOptions) -> Table:
    """For callbacks, which run before there is a page to show progress on."""
    return _read(file, options, progress=None)


def edited(table: Table, edits: Edits) -> Table:
    return table if edits == Edits() else _edited(table, edits)


def current_source(recipe: Recipe | None) -> Source:
    kind, name = selected()
    example = examples()[name] if kind == "example" else None
    file = uploads()[name] if kind == "upload" else None if recipe else _example_file(name)
    try:
        options = stored(ReadOptions, "reading")
        original = read(file, options) if file else _synthetic(recipe or Recipe())
    except InputError as error:
        return _undo("reading", error, recipe)
    try:
        table = edited(original, stored(Edits, "edits"))
    except InputError as error:
        return _undo("edits", error, recipe)
    return Source(example.title if example else name, original, table, example, file)


def example_source(name: str) -> Source:
    """An example as shipped, whatever the sidebar holds."""
    file = _example_file(name)
    table = read_quietly(file, ReadOptions())
    return Source(examples()[name].title, table, table, examples()[name], file)


def stored(kind: type[T], name: str) -> T:
    """Reading options and edits are choices like any other, written as JSON."""
    return choices.get(name, kind(), lambda text: from_json(kind, text))


def store(name: str, value: ReadOptions | Edits) -> None:
    choices.put(name, to_json(value) if value != type(value)() else None)


def to_json(value: ReadOptions | Edits) -> str:
    fields = {key: item for key, item in asdict(value).items() if item not in (None, ())}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def from_json(kind: type[T], text: str) -> T:
    try:
        value = kind(**json.loads(text))
        hash(value)
    except (TypeError, ValueError, RecursionError):
        raise InputError("The saved reading options or edits are damaged.") from None
    return value


def _undo(name: str, error: InputError, recipe: Recipe | None) -> Source:
    """Only a link or a file can hold options that do not fit: the pages try them first."""
    if name not in choices.current():
        raise error
    choices.forget(name)
    choices.warn(f"The saved {name} could not be applied and were left out. {error}")
    return current_source(recipe)


@derived()
def _read(file: File, options: ReadOptions, *, progress: Callable[[float], None] | None) -> Table:
    return read_table(file.content, options, progress=progress)


@cache
def _example_file(name: str) -> File:
    return File(f"{name}.csv", examples()[name].path.read_bytes())


def _synthetic(recipe: Recipe) -> Table:
    """Room for a seed for every student, but not for that many large tables."""
    is_small = recipe.size * len(recipe.coefficients) <= _SMALL_RECIPE_CELLS
    return (_small_synthetic if is_small else _large_synthetic)(recipe)


_edited = derived(entries=32)(apply_edits)
_small_synthetic = lru_cache(maxsize=64)(synthetic_table)
_large_synthetic = lru_cache(maxsize=2)(synthetic_table)
