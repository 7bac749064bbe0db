"""Where the table comes from: an example, a synthetic recipe, or an upload."""

import json
from dataclasses import asdict, dataclass
from functools import cache, lru_cache, partial
from typing import TypeVar

from core import InputError
from core.export import Workspace
from core.progress import Progress
from core.reading import read_table
from core.tables import (
    Edits,
    Example,
    ReadOptions,
    Recipe,
    Table,
    apply_what_fits,
    examples,
    synthetic_table,
)

from . import choices, menu, settings
from .memo import derived
from .menu import File
from .progress import progress_bar
from .setting import Choices

T = TypeVar("T", ReadOptions, Edits)

_SMALL_RECIPE_CELLS = 20_000


@dataclass(frozen=True)
class Source:
    title: str
    original: Table  # as read
    table: Table  # after the user's edits
    example: Example | None = None
    file: File | None = None


def add_upload(file: File, start: Choices | None = None) -> None:
    """Make a file the current data. One that cannot be used raises, and changes nothing."""
    options, made = ("".join((start or {}).get(key, [])) or "{}" for key in ("reading", "edits"))
    if start is not None or not menu.knows(file):  # a known one has its own reading options
        edited(read(file, from_json(ReadOptions, options)), from_json(Edits, made))
    menu.open_file(file, start)


def workspace(source: Source) -> Workspace:
    data_set = menu.in_use()
    content = source.file.content if source.file and data_set.digest else None
    return Workspace(data_set.name, content, data_set.own_choices)


def read(file: File, options: ReadOptions) -> Table:
    with progress_bar("Reading the file") as progress:
        return _read(file, options, progress=progress)


def read_quietly(file: File, options: ReadOptions) -> Table:
    """For callbacks, which run before there is a page to show progress on."""
    return _read(file, options, progress=None)


def edited(table: Table, edits: Edits) -> Table:
    return table if edits == Edits() else _edited(table, edits)


def current_source(recipe: Recipe | None) -> Source:
    data_set = menu.in_use()
    example = None if data_set.digest else examples()[data_set.name]
    file = menu.work().files.get(data_set.digest)
    if example and not recipe:
        file = _example_file(example.name)
    try:
        options = chosen_options()
        original = read(file, options) if file else _synthetic(recipe or Recipe())
    except InputError as error:
        return _undo("reading", error, recipe)
    try:
        table = edited(original, chosen_edits())
    except InputError as error:
        return _undo("edits", error, recipe)
    return Source(example.title if example else data_set.title, original, table, example, file)


def example_source(name: str) -> Source:
    """An example as shipped, whatever the sidebar holds."""
    file = _example_file(name)
    table = read_quietly(file, ReadOptions())
    return Source(examples()[name].title, table, table, examples()[name], file)


def chosen_options() -> ReadOptions:
    """Reading options and edits are choices like any other, written as JSON."""
    return choices.get(settings.READING.read_by(partial(from_json, ReadOptions), ReadOptions()))


def chosen_edits() -> Edits:
    return choices.get(settings.EDITS.read_by(partial(from_json, Edits), Edits()))


def store(value: ReadOptions | Edits) -> None:
    setting = settings.EDITS if isinstance(value, Edits) else settings.READING
    choices.put(setting, to_json(value) if value != type(value)() else None)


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
    choices.discard([name])
    choices.warn(f"The saved {name} could not be applied and were left out. {error}")
    return current_source(recipe)


@derived()
def _read(file: File, options: ReadOptions, *, progress: Progress | None) -> Table:
    return read_table(file.content, options, progress=progress)


@cache
def _example_file(name: str) -> File:
    return File(f"{name}.csv", examples()[name].path.read_bytes())


def _synthetic(recipe: Recipe) -> Table:
    """Room for a seed for every student, but not for that many large tables."""
    is_small = recipe.size * len(recipe.coefficients) <= _SMALL_RECIPE_CELLS
    return (_small_synthetic if is_small else _large_synthetic)(recipe)


_edited = derived(entries=32)(apply_what_fits)
_small_synthetic = lru_cache(maxsize=64)(synthetic_table)
_large_synthetic = lru_cache(maxsize=2)(synthetic_table)
