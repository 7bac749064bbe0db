"""The course that is followed, with the user's own overrulings."""

import re
from dataclasses import dataclass, replace
from typing import Any

from core.courses import COURSES, PLACEHOLDERS, Convention, Course, in_symbols

from . import choices, settings
from .setting import Choices, Setting


@dataclass(frozen=True)
class CourseOffer:
    """The settings that a course decides, each with the course's own value as its default."""

    made: Choices

    @property
    def name(self) -> str:
        return settings.COURSE.read(self.made)

    @property
    def course(self) -> Course:
        return COURSES[self.name]

    @property
    def symbols(self) -> Setting[str]:
        return settings.SYMBOLS.usually(self.name)

    @property
    def loss(self) -> Setting[str]:
        return settings.LOSS.usually(self.course.loss)

    @property
    def overrulings(self) -> dict[str, Setting[Any]]:
        """Return the settings that overrule the course, by their field of the Convention."""
        usual = self.course.convention
        return {
            name: each.usually(getattr(usual, name)) for name, each in settings.CONVENTION.items()
        }

    @property
    def convention(self) -> Convention:
        chosen = {name: each.read(self.made) for name, each in self.overrulings.items()}
        return replace(self.course.convention, **chosen)


def current() -> CourseOffer:
    return CourseOffer(choices.current())


def spelt(text: str) -> str:
    """Return text in the course's symbols, for the screen or for a file."""
    return in_symbols(text, _symbols()) if "⟦" in text else text


def spelt_tex(tex: str) -> str:
    coefficient = in_symbols(PLACEHOLDERS[0], _symbols())
    return spelt(tex if coefficient == "θ" else tex.replace(r"\theta", f"{{{coefficient}}}"))


def spelt_json(content: bytes) -> bytes:
    """Return JSON in the course's symbols, if it has its letters as they are and not escaped."""
    symbols = _symbols()
    return _PLACEHOLDER.sub(lambda found: in_symbols(found[0].decode(), symbols).encode(), content)


def _symbols() -> str:
    offer = current()
    return offer.symbols.read(offer.made)


_PLACEHOLDER = re.compile("⟦..?⟧".encode())  # a letter takes one byte or two
