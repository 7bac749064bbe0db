"""A lesson is a TOML file of steps, each an address in the app with a question and its answer."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from core import InputError
from core.tables import DATA_FOLDER, examples

FOLDER = DATA_FOLDER / "lessons"
_PAGES = {path.stem for path in Path(__file__).parents[3].glob("*.py")}
_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Scene:
    """The state that the app is put in, and the words shown under it."""

    page: str
    example: str
    choices: dict[str, list[str]]
    words: str


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    scenes: tuple[Scene, ...]  # a question, its answer, the next question, …
    source: bytes


def read_lesson(content: bytes) -> Lesson:
    if len(content) > _MOST_BYTES:
        raise InputError("A lesson file is at most 1 MB.")
    try:
        lesson = tomllib.loads(content.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(
            f"A lesson is a TOML file saved as UTF-8, and this is not: {error}."
        ) from None
    steps = lesson.get("steps")
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise InputError("A lesson needs at least one [[steps]] section.")
    scenes = []
    for number, step in enumerate(steps, start=1):
        place = f"Step {number}"
        link = _text(step, "link", place)
        scenes.append(_scene(link, _text(step, "ask", place), place))
        then = _text({"then": link} | step, "then", place)
        scenes.append(_scene(then, _text(step, "answer", place), place))
    summary = _text({"summary": ""} | lesson, "summary", "The lesson")
    return Lesson(_text(lesson, "title", "The lesson"), summary, tuple(scenes), content)


def _text(table: dict, key: str, place: str) -> str:
    if not isinstance(table.get(key), str):
        raise InputError(f'{place} needs a line {key} = "…".')
    return table[key]


def _scene(link: str, words: str, place: str) -> Scene:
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
    if example not in examples():
        raise InputError(f"{place} must link to one of the examples, as in /fit?example=loans.")
    return Scene(page, example, choices, words)
