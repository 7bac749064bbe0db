"""What kind of thing the target is, and so which noise, class, exposure and trials it can have."""

from dataclasses import dataclass

from core.families import FAMILIES, LINEAR, LOGISTIC, MOST_CLASSES, SOFTMAX, Family
from core.lazy import cached_property
from core.tables import Example, named_as_trials

from .. import settings
from ..setting import Choices, Setting
from .rows import NONE

TARGET_KINDS = {
    "number": "a measurement",
    "count": "a count",
    "trials": "successes out of trials",
    "classes": "classes",
}


def target_kind(family: Family) -> str:
    return "trials" if family.takes_trials else family.outcome


@dataclass(frozen=True, eq=False)
class NoiseOffer:
    """The settings about the noise, narrowed to those that this target allows."""

    made: Choices
    numbers: list[str]  # the other columns that hold numbers
    is_number: bool
    classes: tuple[str, ...]  # the target's values, if they are few
    has_enough_rows: bool  # a handful of rows has two values by chance
    example: Example | None = None  # if this is its own target

    @cached_property
    def allowed(self) -> list[Family]:
        """The families on offer. One whose values are wrong stays, so that the fit can say why."""
        has_classes = len(self.classes) >= 2
        return [
            family
            for family in FAMILIES.values()
            if (has_classes if family.has_classes else self.is_number)
        ] or [LINEAR]

    @property
    def kinds(self) -> dict[str, str]:
        return {kind: words for kind, words in TARGET_KINDS.items() if self.of_kind(kind)}

    def of_kind(self, kind: str) -> list[Family]:
        return [family for family in self.allowed if target_kind(family) == kind]

    def usual_for(self, kind: str) -> Family:
        """Return the family that a kind starts with. Naming a class sets it against the rest."""
        if kind != "classes":
            return self.of_kind(kind)[0]
        has_several = 2 < len(self.classes) <= MOST_CLASSES
        return SOFTMAX if has_several and settings.POSITIVE.name not in self.made else LOGISTIC

    @property
    def families(self) -> Setting[str]:
        names = {family.name: noise_title(family) for family in self.allowed}
        ready = self.example and self.example.family
        return settings.FAMILY.among(names, ready if ready in names else self._usual.name)

    @property
    def _usual(self) -> Family:
        """Text and two values are classes. Other numbers, even whole ones, are measurements."""
        is_binary = len(self.classes) == 2 and self.has_enough_rows
        hinted = {
            "trials": settings.TRIALS.name in self.made,
            "count": settings.EXPOSURE.name in self.made,
            "classes": is_binary or not self.is_number,
            "number": True,
        }
        return self.usual_for(next(k for k, holds in hinted.items() if holds and k in self.kinds))

    @cached_property
    def family(self) -> Family:
        return FAMILIES[self.families.read(self.made)]

    @property
    def positives(self) -> Setting[str] | None:
        if self.family.is_multiclass or not self.family.has_classes:
            return None
        return settings.POSITIVE.among(self.classes, self.classes[-1])

    @property
    def exposures(self) -> Setting[str]:
        names = self.numbers if self.family.takes_exposure else []
        return settings.EXPOSURE.among({NONE: "None"} | {name: name for name in names})

    @property
    def trials(self) -> Setting[str]:
        """The column of trials. It starts as the only one that is named so, if there is one."""
        names = self.numbers if self.family.takes_trials else []
        ready = self.example and self.example.trials
        likely = [ready] if ready in names else [name for name in names if named_as_trials(name)]
        options = {NONE: "Choose a column"} | {name: name for name in names}
        return settings.TRIALS.among(options, likely[0] if len(likely) == 1 else NONE)

    def column(self, setting: Setting[str]) -> str | None:
        return None if (name := setting.read(self.made)) == NONE else name

    @cached_property
    def sizes(self) -> list[str]:
        """The exposure or the trials, which then play no other part by default."""
        return [name for each in (self.exposures, self.trials) if (name := self.column(each))]


def noise_title(family: Family) -> str:
    title = family.title or family.name
    return title[0].upper() + title[1:]
