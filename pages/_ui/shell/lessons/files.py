"""A lesson is a TOML file of steps, each an address in the app with a question and its answer."""

import base64
import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from core import InputError
from core.classroom import Poll
from core.export import from_before_noise, from_before_order, from_first_lessons
from core.tables import DATA_FOLDER, examples

from ...state import NOT_CHOICES, SETTINGS, File

FOLDER = DATA_FOLDER / "lessons"
_PAGES = {path.stem for path in Path(__file__).parents[3].glob("*.py")}
VERSION = 4
MOST_DATA_BYTES, MOST_BYTES = 10_000_000, 15_000_000
_FIRST_STEP = re.compile(rb"(?m)^\s*\[\[\s*steps\s*\]\]")


@dataclass(frozen=True)
class Scene:
    """The state that the app is put in, and the words shown under it."""

    page: str
    data: str | File  # an example’s name, or the lesson’s own file
    choices: dict[str, list[str]]
    words: str
    pictures: tuple[str, ...] = ()  # all that is on show, or with none the whole page
    poll: Poll | None = None  # how a class answers it, if it is a question


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    scenes: tuple[Scene, ...]  # a question, its answer, the next question, …
    source: bytes
    warnings: tuple[str, ...] = ()


def is_lesson(name: str, content: bytes) -> bool:
    """Return whether a file is a lesson, by its suffix or by the heading of its first step."""
    return name.lower().endswith(".toml") or bool(_FIRST_STEP.search(content[:20_000]))


def read_lesson(content: bytes) -> Lesson:
    if len(content) > MOST_BYTES:
        raise InputError(f"A lesson file is at most {MOST_BYTES // 10**6} MB.")
    try:
        lesson = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"A lesson is a TOML file saved as UTF-8, and this is not: {str(error)[:200]}."
        ) from None
    if (version := lesson.get("version", 1)) not in (1, 2, 3, VERSION):
        raise InputError(
            f"This Slopewise reads lessons up to version {VERSION}. Upgrade it to open this one."
        )
    warnings = [*_misspelt(lesson, ("version", "title", "summary", "steps", "data"), "The lesson")]
    try:
        scenes = _scenes(lesson, warnings)
        if version < VERSION:
            scenes = tuple(_from_earlier(scene, version, warnings) for scene in scenes)
        summary = _text({"summary": ""} | lesson, "summary", "The lesson")
        return Lesson(
            _text(lesson, "title", "The lesson"),
            summary,
            scenes,
            content,
            (*dict.fromkeys(warnings),),
        )
    except InputError as error:
        raise InputError(" ".join([str(error), *warnings])) from None


def _scenes(lesson: dict, warnings: list[str]) -> tuple[Scene, ...]:
    steps, own = lesson.get("steps"), _own_data(lesson.get("data"), warnings)
    if not (steps and isinstance(steps, list) and all(isinstance(step, dict) for step in steps)):
        raise InputError("A lesson needs at least one [[steps]] section.")
    scenes = []
    for number, step in enumerate(steps, start=1):
        place = f"Step {number}"
        warnings += _misspelt(
            step, ("link", "show", "ask", "predict", "then", "then_show", "answer"), place
        )
        link = _text(step, "link", place)
        question = _scene(link, _text(step, "ask", place), place, own)
        then = _text({"then": link} | step, "then", place)
        answer = _scene(then, _text(step, "answer", place), place, own)
        scenes.append(
            replace(question, pictures=_pictures(step, "show", place), poll=_poll(step, place))
        )
        scenes.append(replace(answer, pictures=_pictures(step, "then_show", place)))
        names = {
            re.sub(r"(?s)\..*", ".NAME", name) for each in scenes[-2:] for name in each.choices
        }
        names = {name for name in names if not name.startswith("shelf.")}
        warnings += _misspelt(sorted(names), (*SETTINGS, *NOT_CHOICES), f"{place}’s link")
    return tuple(scenes)


def _from_earlier(scene: Scene, version: int, warnings: list[str]) -> Scene:
    content = scene.data.content if isinstance(scene.data, File) else None
    name = scene.data.name if isinstance(scene.data, File) else scene.data
    made = scene.choices
    if version == 1:
        made, notes = from_first_lessons(name, content, made)
        warnings += notes
    if version < 3:
        made = from_before_order(name, content, made, warnings)
    return replace(scene, choices=from_before_noise(name, content, made))


def _own_data(data: object, warnings: list[str]) -> list[File]:
    """Read the lesson's own data, from one [data] section or several [[data]]."""
    files = []
    for table in data if isinstance(data, list) else [data]:
        if isinstance(table, dict):
            warnings += _misspelt(table, ("name", "base64"), "[data]")
            name, text = _text(table, "name", "[data]"), _text(table, "base64", "[data]")
            try:
                files.append(File(name, base64.b64decode(text)))
            except ValueError as error:
                raise InputError(f"The lesson’s data is damaged: {error}") from None
    return files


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


def _pictures(step: dict, key: str, place: str) -> tuple[str, ...]:
    """Read the name of a picture, or a list of them."""
    given = step.get(key, [])
    names = given if isinstance(given, list) else [given]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f'{place} needs a picture’s name, as in {key} = "model".')
    return tuple(names)


def _poll(step: dict, place: str) -> Poll | None:
    if "predict" not in step:
        return None
    given = step["predict"]
    try:
        return Poll.typed(
            step["ask"], str(given) if type(given) in (int, float) else _text(step, "predict", "It")
        )
    except InputError as error:
        raise InputError(f"{place} cannot be put to a class. {error}") from None


def _scene(link: str, words: str, place: str, own: list[File]) -> Scene:
    """Read a scene from a link. Its host is ignored, so an address can be pasted whole."""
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
        named = (file for file in own if [file.name] == choices.get("upload"))
        return Scene(page, next(named, own[0]), choices, words)
    if example not in examples():
        raise InputError(f"{place} must link to one of the examples, as in /fit?example=loans.")
    return Scene(page, example, choices, words)
