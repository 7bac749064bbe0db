"""A lesson is a TOML file of steps, each an address in the app with a question and its answer."""

import base64
import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from core import InputError
from core.tables import DATA_FOLDER, examples

from ...state import NOT_CHOICES, SETTINGS, File

FOLDER = DATA_FOLDER / "lessons"
_PAGES = {path.stem for path in Path(__file__).parents[3].glob("*.py")}
MOST_DATA_BYTES, _MOST_BYTES = 1_000_000, 2_000_000


@dataclass(frozen=True)
class Scene:
    """The state that the app is put in, and the words shown under it."""

    page: str
    data: str | File  # an example’s name, or the lesson’s own file
    choices: dict[str, list[str]]
    words: str


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    scenes: tuple[Scene, ...]  # a question, its answer, the next question, …
    source: bytes
    warnings: tuple[str, ...] = ()


def read_lesson(content: bytes) -> Lesson:
    if len(content) > _MOST_BYTES:
        raise InputError("A lesson file is at most 2 MB.")
    try:
        lesson = tomllib.loads(content.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f"A lesson is a TOML file saved as UTF-8, and this is not: {error}."
        ) from None
    warnings = [*_misspelt(lesson, ("title", "summary", "steps", "data"), "The lesson")]
    try:
        scenes = _scenes(lesson, warnings)
        summary = _text({"summary": ""} | lesson, "summary", "The lesson")
        return Lesson(_text(lesson, "title", "The lesson"), summary, scenes, content, (*warnings,))
    except InputError as error:
        raise InputError(" ".join([str(error), *warnings])) from None


def _scenes(lesson: dict, warnings: list[str]) -> tuple[Scene, ...]:
    steps, own = lesson.get("steps"), _own_data(lesson.get("data"), warnings)
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise InputError("A lesson needs at least one [[steps]] section.")
    scenes = []
    for number, step in enumerate(steps, start=1):
        place = f"Step {number}"
        warnings += _misspelt(step, ("link", "ask", "then", "answer"), place)
        link = _text(step, "link", place)
        scenes.append(_scene(link, _text(step, "ask", place), place, own))
        then = _text({"then": link} | step, "then", place)
        scenes.append(_scene(then, _text(step, "answer", place), place, own))
        names = {
            re.sub(r"(?s)\..*", ".NAME", name) for each in scenes[-2:] for name in each.choices
        }
        names = {name for name in names if not name.startswith("shelf.")}
        warnings += _misspelt(sorted(names), (*SETTINGS, *NOT_CHOICES), f"{place}’s link")
    return tuple(scenes)


def _own_data(table: object, warnings: list[str]) -> File | None:
    if not isinstance(table, dict):
        return None
    warnings += _misspelt(table, ("name", "base64"), "[data]")
    try:
        return File(
            _text(table, "name", "[data]"), base64.b64decode(_text(table, "base64", "[data]"))
        )
    except ValueError as error:
        raise InputError(f"The lesson’s data is damaged: {error}") from None


def _misspelt(keys: Iterable[str], known: Sequence[str], place: str) -> Iterator[str]:
    for key in [key[:40] for key in keys if key not in known][:5]:
        near = "".join(
            f" Did you mean {each}?" for each in difflib.get_close_matches(key, known, 1)
        )
        yield f"{place} has {key}, which means nothing here.{near}"


def _text(table: dict, key: str, place: str) -> str:
    if not isinstance(table.get(key), str):
        raise InputError(f'{place} needs a line {key} = "…".')
    return table[key]


def _scene(link: str, words: str, place: str, own: File | None) -> Scene:
    """The host is ignored, so an address can be pasted whole from the browser."""
    try:
        address = urlsplit(link.strip())
    except ValueError:
        raise InputError(f"{place} has a link that is not an address.") from None
    page = address.path.rstrip("/").rpartition("/")[2] or "data"
    found = parse_qs(address.query, keep_blank_values=True)
    choices = {name: list(filter(None, values)) for name, values in found.items()}
    example = "".join(choices.get("example", []))
    if page not in _PAGES:
        raise InputError(f"{place} links to /{page}, which is not a page.")
    if own and not example:
        return Scene(page, own, choices, words)
    if example not in examples():
        raise InputError(f"{place} must link to one of the examples, as in /fit?example=loans.")
    return Scene(page, example, choices, words)
