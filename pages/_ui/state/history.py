"""What the user has done to one data set's choices, as actions that can be undone and redone."""

from dataclasses import dataclass, field, replace

from core.wording import listing

from .setting import Choices
from .settings import SETTINGS, setting_named

MOST_ACTIONS = 100
_MOST_NAMED = 3


@dataclass(frozen=True)
class UndoStep:
    words: str  # what completes "Undo …"
    before: Choices
    after: Choices


@dataclass
class History:
    """An action is all that changed between the end of one run and the start of the next."""

    done: list[UndoStep] = field(default_factory=list)
    undone: list[UndoStep] = field(default_factory=list)
    settled: Choices | None = None  # the choices as the user last saw them
    # Of the action under way: the choices that it set itself, and its own words if it has any.
    asked_for: list[str] = field(default_factory=list)
    words: str = ""

    def settle(self, made: Choices) -> None:
        """Take these choices as the starting point of the next action."""
        self.settled, self.asked_for, self.words = _of_the_data_set(made), [], ""

    def record(self, made: Choices) -> None:
        """Add what has changed since the last `settle`, if anything has, as one action."""
        before, after = self.settled, _of_the_data_set(made)
        if before is None:  # nothing has been drawn yet, so these came with a link or a file
            return
        if before != after:
            action = UndoStep(self.words or self._described(before, after), before, after)
            self.done, self.undone = [*self.done, action][-MOST_ACTIONS:], []
        self.settle(made)

    def step_back(self) -> UndoStep | None:
        return _move_last(self.done, self.undone)

    def step_forward(self) -> UndoStep | None:
        return _move_last(self.undone, self.done)

    def leave_out(self, name: str, value: list[str]) -> None:
        """Rewrite the past as if this choice had never been made."""

        def without(made: Choices) -> Choices:
            return {each: texts for each, texts in made.items() if (each, texts) != (name, value)}

        for actions in (self.done, self.undone):
            left = [replace(a, before=without(a.before), after=without(a.after)) for a in actions]
            actions[:] = [action for action in left if action.before != action.after]
        self.settled = self.settled and without(self.settled)

    def _described(self, before: Choices, after: Choices) -> str:
        """Name what the user asked for, and not what was pinned or outdated along with it."""
        changed = [name for name in {**after, **before} if before.get(name) != after.get(name)]
        names = [name for name in self.asked_for if name in changed] or changed
        words = [*dict.fromkeys(each.words for each in map(setting_named, names) if each)]
        if not 0 < len(words) <= _MOST_NAMED:
            return "the change of several settings"
        return f"the change of {listing(words)}"


def is_the_tabs(name: str) -> bool:
    """Return whether a choice belongs to the tab, as Presentation does. Undo leaves those alone."""
    return name in SETTINGS and SETTINGS[name].scope == "tab"


def _move_last(source: list[UndoStep], to: list[UndoStep]) -> UndoStep | None:
    if not source:
        return None
    to.append(source.pop())
    return to[-1]


def _of_the_data_set(made: Choices) -> Choices:
    return {name: [*texts] for name, texts in made.items() if not is_the_tabs(name)}
