"""Where the table comes from: an example, a synthetic recipe, or an upload."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any

from core import InputError, tables
from core.export import Workspace, options_and_edits
from core.progress import Progress
from core.reading import read_table
from core.tables import from_json, to_json

from . import choices, menu, settings
from .memo import derived
from .menu import File
from .progress import progress_bar
from .setting import Choices

_SMALL_RECIPE_CELLS = 20_000


@dataclass(frozen=True)
class Source:
    title: str
    original: tables.Table  # as read
    table: tables.Table  # after the user's edits
    example: tables.Example | None = None
    file: File | None = None


def add_upload(file: File, start: Choices | None = None) -> None:
    """Make a file the current data. One that cannot be used raises, and changes nothing."""
    if start is not None or not menu.knows(file):  # a known one has its own reading options
        options, edits = options_and_edits(start or {})
        edited(read(file, options), edits)
    menu.open_file(file, start)


def workspace(source: Source) -> Workspace:
    data_set = menu.in_use()
    content = source.file.content if source.file and data_set.digest else None
    return Workspace(data_set.name, content, data_set.own_choices)


def read(file: File, options: tables.ReadOptions) -> tables.Table:
    with progress_bar("Reading the file") as progress:
        return _read(file, options, progress=progress)


def read_quietly(file: File, options: tables.ReadOptions) -> tables.Table:
    """For callbacks, which run before there is a page to show progress on."""
    return _read(file, options, progress=None)


def edited(table: tables.Table, edits: tables.Edits) -> tables.Table:
    return table if edits == tables.Edits() else _edited(table, edits)


def current_source(recipe: tables.Recipe | None) -> Source:
    data_set = menu.in_use()
    example = None if data_set.digest else tables.examples()[data_set.name]
    file = menu.work().files.get(data_set.digest)
    if example and not recipe:
        file = _example_file(example.name)
    try:
        options = chosen_options()
        original = read(file, options) if file else _synthetic(recipe or tables.Recipe())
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
    table = read_quietly(file, tables.ReadOptions())
    return Source(tables.examples()[name].title, table, table, tables.examples()[name], file)


def chosen_options() -> tables.ReadOptions:
    """Reading options and edits are choices like any other, written as JSON."""
    return choices.get(
        settings.READING.read_by(partial(from_json, tables.ReadOptions), tables.ReadOptions())
    )


def chosen_edits() -> tables.Edits:
    return choices.get(settings.EDITS.read_by(partial(from_json, tables.Edits), tables.Edits()))


def store(value: tables.ReadOptions | tables.Edits) -> None:
    setting = settings.EDITS if isinstance(value, tables.Edits) else settings.READING
    choices.put(setting, to_json(value) if value != type(value)() else None)


def reread(source: Source, **changes: Any) -> tables.Table | None:
    """Change reading options and return the table, unless the file cannot be read that way."""
    assert source.file is not None
    options, names = replace(chosen_options(), **changes), list(source.original.frame)
    try:
        table = read_quietly(source.file, options)
        edits = tables.on_rows(tables.on_lines(chosen_edits(), source.original), names, table)
    except InputError as error:
        choices.warn(f"The file cannot be read that way, so nothing was changed. {error}")
        return None
    now = tables.renamed(names, table)
    for name in {
        "target",
        "features",
        "weights",
        "counts",
        "cluster",
        "time",
    } & choices.current().keys():
        choices.current()[name] = [now.get(column, column) for column in choices.current()[name]]
    store(options)
    store(edits)
    return table


def set_option(source: Source, field: str, value: object) -> None:
    """`reread`, for a callback."""
    reread(source, **{field: value})


def _undo(name: str, error: InputError, recipe: tables.Recipe | None) -> Source:
    """Only a link or a file can hold options that do not fit: the pages try them first."""
    if name not in choices.current():
        raise error
    choices.discard([name])
    choices.warn(f"The saved {name} could not be applied and were left out. {error}")
    return current_source(recipe)


@derived()
def _read(file: File, options: tables.ReadOptions, *, progress: Progress | None) -> tables.Table:
    return read_table(file.content, options, progress=progress)


@cache
def _example_file(name: str) -> File:
    return File(f"{name}.csv", tables.examples()[name].path.read_bytes())


def _synthetic(recipe: tables.Recipe) -> tables.Table:
    """Room for a seed for every student, but not for that many large tables."""
    is_small = recipe.size * len(recipe.coefficients) <= _SMALL_RECIPE_CELLS
    return (_small_synthetic if is_small else _large_synthetic)(recipe)


_edited = derived(entries=32)(tables.apply_what_fits)
_small_synthetic = lru_cache(maxsize=64)(tables.synthetic_table)
_large_synthetic = lru_cache(maxsize=2)(tables.synthetic_table)
