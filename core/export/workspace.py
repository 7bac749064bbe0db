"""One file that holds a user's work: a ZIP of workspace.json and the data file as it was given."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..tables import parse_json
from .as_read import RECORD, tied, untied
from .earlier.version_1 import settings_of_version_1, table_of_version_1
from .earlier.version_2 import example_of_version_2, upload_of_version_2
from .earlier.version_3 import from_before_order
from .earlier.version_4 import from_before_noise
from .unchosen import Choices, as_it_was

VERSION = 5
SUFFIX = ".slopewise"
_FORMAT = "slopewise workspace"
_MANIFEST, _DATA, _TEST = "workspace.json", "data", "test"
_SHELF = "shelf.sheet "
_MOST_MANIFEST_BYTES = 20_000_000
_FIRST_NAME_AT = 30  # the byte at which a ZIP names its first member
_DAMAGED = "The workspace file is damaged. Save it again from the Report page."


@dataclass(frozen=True)
class Workspace:
    """A workspace is a user's data and choices. For an example, `content` is None."""

    name: str
    content: bytes | None
    choices: Choices  # as in the page's address: reading options, edits, model, settings
    notes: tuple[str, ...] = ()  # on what opening it took
    test: bytes | None = None  # a second file, of test rows
    version: int = VERSION  # of the format that it was saved in


def save_workspace(workspace: Workspace) -> bytes:
    kind = "example" if workspace.content is None else "upload"
    choices = workspace.choices
    if workspace.content is not None:
        with suppress(ValueError):  # work that cannot be tied to its file is still worth keeping
            choices = _on_each_sheet(partial(tied, workspace.content), choices)
    manifest = {
        "format": _FORMAT,
        "version": VERSION,
        kind: workspace.name,
        "choices": choices,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        if workspace.content is not None:
            archive.writestr(_DATA, workspace.content)
        if workspace.test is not None:
            archive.writestr(_TEST, workspace.test)
    return buffer.getvalue()


def is_workspace(name: str, content: bytes) -> bool:
    """Return whether a file has our suffix, or is a ZIP whose first member is our manifest."""
    return name.endswith(SUFFIX) or content.startswith(_MANIFEST.encode(), _FIRST_NAME_AT)


def open_workspace(content: bytes) -> Workspace:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            manifest = parse_json(_member(archive, _MANIFEST, _MOST_MANIFEST_BYTES))
            has_data = _DATA in archive.namelist()
            data = _member(archive, _DATA, MAX_FILE_BYTES) if has_data else None
            test = _member(archive, _TEST, MAX_FILE_BYTES) if _TEST in archive.namelist() else None
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError, OSError):
        raise InputError(_DAMAGED) from None
    match manifest:
        case {"version": int(version)} if version > VERSION:
            raise InputError(
                f"The workspace has format version {version}, from a newer Slopewise; this one "
                f"reads up to {VERSION}. Upgrade Slopewise to open it."
            )
        case {"version": 1 | 2 | 3 | 4 | 5, "choices": dict(choices)} if _are_choices(choices):
            name = manifest.get("upload" if has_data else "example")
            if manifest.get("format") == _FORMAT and isinstance(name, str):
                return replace(_restored(name, data, choices, manifest["version"]), test=test)
    raise InputError(_DAMAGED)


def _restored(name: str, data: bytes | None, choices: Choices, version: int) -> Workspace:
    notes: list[str] = []

    def restore(made: Choices) -> Choices:
        made = as_read(made)
        if version < 4:
            made = from_before_order(name, data, made, notes)
        return from_before_noise(name, data, made) if version < 5 else made

    def as_read(made: Choices) -> Choices:
        if version == 1:
            made = settings_of_version_1(made, notes)
        if data is None:
            return example_of_version_2(name, made, notes) if version == 2 else made
        if version == 1:
            return table_of_version_1(data, made, notes)
        if RECORD not in made:  # the file could not be read when it was saved
            return made
        saved = untied(data, made, notes)
        if version == 2:
            return upload_of_version_2(saved, notes)
        return as_it_was(saved.choices, saved.table.frame, saved.unchosen)

    try:
        restored = restore(choices) if data is None else _on_each_sheet(restore, choices)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(_DAMAGED) from None
    return Workspace(name, data, restored, tuple(dict.fromkeys(notes)), version=version)


def _on_each_sheet(change: Callable[[Choices], Choices], choices: Choices) -> Choices:
    """Return the choices with a change made to them, and to each other sheet's.

    The work on a workbook's other sheets is shelved among the choices, as JSON.
    """
    choices = change(choices)
    shelves = {name: parse_json(choices[name][0]) for name in choices if name.startswith(_SHELF)}
    compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
    return choices | {name: [compact(change(shelf))] for name, shelf in shelves.items()}


def _member(archive: zipfile.ZipFile, name: str, most_bytes: int) -> bytes:
    if archive.getinfo(name).file_size > most_bytes:
        raise InputError(f"Unpacked, the workspace is over the limit of {most_bytes / 1e6:.0f} MB.")
    with archive.open(name) as member:
        return member.read(most_bytes + 1)


def _are_choices(choices: dict[str, object]) -> bool:
    """Return whether every value is a list of texts."""
    return all(
        isinstance(values, list) and all(isinstance(value, str) for value in values)
        for values in choices.values()
    )
