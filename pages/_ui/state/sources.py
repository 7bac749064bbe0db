"""Where the table comes from: an example, a synthetic recipe, or an upload."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from core import InputError, tables
from core.export import Workspace, options_and_edits
from core.progress import Progress
from core.reading import read_table
from core.steps import Prepared, Simulated, simulated_table
from core.tables import to_json

from . import choices, menu, preparation, settings
from .budget import admit
from .memo import derived
from .menu import File
from .progress import progress_bar
from .setting import Choices

_SMALL_RECIPE_CELLS = 20_000


@dataclass(frozen=True)
class Source:
    title: str
    original: tables.Table  # as read
    before: tables.Table  # after the user's edits, and before the steps
    prepared: Prepared
    example: tables.Example | None = None
    file: File | None = None

    @property
    def table(self) -> tables.Table:
        """Return the training rows, after the steps."""
        return self.prepared.table


def add_upload(file: File, start: Choices | None = None) -> None:
    """Make a file the current data. One that cannot be used raises, and changes nothing."""
    admit(file)
    if start is not None or not menu.knows(file):  # a known one has its own reading options
        options, edits = options_and_edits(dict(start or {}))
        edited(read(file, options), edits)
    menu.open_file(file, start)


def workspace(source: Source) -> Workspace:
    data_set = menu.in_use()
    content = source.file.content if source.file and data_set.digest else None
    test = preparation.test_file()
    return Workspace(
        data_set.name, content, data_set.own_choices, test=test.content if test else None
    )


def read(file: File, options: tables.ReadOptions, excluded: tuple[int, ...] = ()) -> tables.Table:
    """Return a file's table. The `excluded` rows stay in it, but raise no questions."""
    with progress_bar("Reading the file", is_asked_for=True) as progress:
        whole = _read(file, options, (), progress=progress)
        if not (whole.questions and excluded):
            return whole
        spared = _read(file, options, excluded, progress=progress)
        return whole if spared.questions == whole.questions else spared


def edited(table: tables.Table, edits: tables.Edits) -> tables.Table:
    return table if edits == tables.Edits() else _edited(table, edits)


def current_source(recipe: tables.Synthetic | Simulated | None) -> Source:
    data_set = menu.in_use()
    example = None if data_set.digest else tables.examples()[data_set.name]
    file = menu.work().files.get(data_set.digest)
    if example and not recipe:
        file = _example_file(example.name)
    try:
        options, excluded = chosen_options(), chosen_edits().excluded_rows
        original = (
            read(file, options, excluded) if file else synthetic(recipe or tables.Synthetic())
        )
    except InputError as error:
        return _without("reading", error, recipe)
    try:
        table = edited(original, chosen_edits())
    except InputError as error:
        return _without("edits", error, recipe)
    steps, hold_back = preparation.chosen_steps(), preparation.chosen_hold_back(original)
    prepared = preparation.prepared(table, steps, hold_back, original)
    title = example.title if example else data_set.title
    return Source(title, original, table, prepared, example, file)


def example_source(name: str) -> Source:
    """Return an example as it is shipped, whatever the sidebar holds."""
    file = _example_file(name)
    table = read(file, tables.ReadOptions())
    return Source(
        tables.examples()[name].title, table, table, Prepared(table), tables.examples()[name], file
    )


def chosen_options() -> tables.ReadOptions:
    return choices.get(settings.READING)


def chosen_edits() -> tables.Edits:
    return choices.get(settings.EDITS)


def chosen_simulation() -> Simulated | None:
    if not choices.is_made(settings.SIM_MEAN):
        return None
    return Simulated(
        tuple(choices.get(settings.SIM_X)),
        choices.get(settings.SIM_MEAN),
        choices.get(settings.SIM_NOISE),
        *map(choices.get, (settings.SIM_BINARY, settings.SIZE, settings.DATA_SEED)),  # type: ignore[arg-type]
    )


def store(value: tables.ReadOptions | tables.Edits) -> None:
    setting = settings.EDITS if isinstance(value, tables.Edits) else settings.READING
    choices.put(setting, to_json(value) if value != type(value)() else None)


def reread(source: Source, **changes: Any) -> tables.Table | None:
    """Change reading options and return the table, unless the file cannot be read that way."""
    assert source.file is not None
    options, names = replace(chosen_options(), **changes), list(source.original.frame)
    try:
        table = read(source.file, options)
        edits = tables.on_rows(tables.on_lines(chosen_edits(), source.original), names, table)
    except InputError as error:
        choices.warn(f"The file cannot be read that way, so nothing was changed. {error}")
        return None
    preparation.follow_names(tables.renamed(names, table))
    store(options)
    store(edits)
    return read(source.file, options, edits.excluded_rows)


def set_option(source: Source, field: str, value: object) -> None:
    """Change one reading option, as a widget's callback."""
    reread(source, **{field: value})


def _without(name: str, error: InputError, recipe: tables.Synthetic | Simulated | None) -> Source:
    """Return the data without a choice that cannot be applied, as a link or a file may hold."""
    if name not in choices.current():
        raise error
    choices.discard([name])
    choices.warn(f"The saved {name} could not be applied and were left out. {error}")
    return current_source(recipe)


@derived()
def _read(
    file: File, options: tables.ReadOptions, excluded: tuple[int, ...], *, progress: Progress | None
) -> tables.Table:
    return read_table(file.content, options, progress=progress, excluded=excluded)


@cache
def _example_file(name: str) -> File:
    return File(f"{name}.csv", tables.examples()[name].path.read_bytes())


def synthetic(recipe: tables.Synthetic | Simulated) -> tables.Table:
    """Return a made-up table. Many small ones are cached, for a class, but few large ones."""
    parts = recipe.features if isinstance(recipe, Simulated) else recipe.coefficients
    is_small = recipe.size * len(parts) <= _SMALL_RECIPE_CELLS
    return (_small_synthetic if is_small else _large_synthetic)(recipe)


def _made_up(recipe: tables.Synthetic | Simulated) -> tables.Table:
    return (
        simulated_table(recipe) if isinstance(recipe, Simulated) else tables.synthetic_table(recipe)
    )


_edited = derived(entries=32)(tables.apply_what_fits)
_small_synthetic = lru_cache(maxsize=64)(_made_up)
_large_synthetic = lru_cache(maxsize=2)(_made_up)
