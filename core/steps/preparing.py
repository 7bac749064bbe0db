"""Taking the steps on a table, and holding back its test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from ..tables import Note, Table, Weight, digest_of
from ..wording import counted
from .filling import filled_rows, without_filled
from .formula import Scope
from .frames import respelt, stacked, with_column
from .holding_back import HoldBack
from .kinds import Action, AddRow, Fill, Step
from .plan import Plan

MOST_STEPS = 50


@dataclass(frozen=True, eq=False)
class Prepared:
    """A prepared table is what the steps gave, split into training rows and test rows.

    If a step fails, `failure` says why. The rest are not taken, and no model may be fitted.
    """

    table: Table  # the training rows
    test: pd.DataFrame | None = None
    plan: Plan = field(default_factory=Plan)
    sizes: tuple[int, ...] = ()  # rows after each step, test rows among them
    failure: str = ""
    filled: Mapping[str, pd.Index] = field(default_factory=dict)  # rows, by column
    hold_back: HoldBack = field(default_factory=HoldBack)

    def table_of(self, target: str) -> Table:
        """Return the training rows for a model of this target, which is missing where filled.

        A filled target was never observed. Fitting it would pull every slope towards zero.
        """
        table = self.table
        rows = table.frame.index.intersection(self.filled.get(target, []))
        if rows.empty:
            return table
        words = (
            f"Filling in gaps gave {target} its value in {counted(len(rows), 'row')}. A filled "
            "target is no observation, so it counts as missing: it is neither fitted nor scored."
        )
        return replace(
            table,
            frame=without_filled(table.frame, target, rows),
            digest=digest_of(table.digest.encode(), target),
            said=(Note(words, Weight.ROWS, kind="filled_target"), *table.said),
        )

    def test_of(self, target: str) -> pd.DataFrame | None:
        """Return the test rows, without those in which this target was filled in."""
        if self.test is None or target not in self.filled:
            return self.test
        return self.test[~self.test.index.isin(self.filled[target])]


def prepare(
    table: Table, steps: Sequence[Step], hold_back: HoldBack, first_new_row: int
) -> Prepared:
    """Take the steps, and hold back the test set just before the first that learns anything.

    Added rows are labelled from `first_new_row`, and a second file's come after those.
    """
    if not steps and hold_back.method == "none":
        return Prepared(table)
    added = sum(isinstance(step, AddRow) for step in steps)
    work = _Work(table, hold_back, first_new_row, added)
    failure = ""
    try:
        if len(steps) > MOST_STEPS:
            raise InputError(f"There may be at most {MOST_STEPS} steps.")
        for number, step in enumerate(steps, start=1):
            work.take(number, step)
        work.split()
    except InputError as error:
        failure = str(error)
    training, test = work.frame, None
    if len(work.test_rows):
        is_test = work.frame.index.isin(work.test_rows)
        training, test = work.frame[~is_test], work.frame[is_test]
        held = f"{counted(len(test), 'row')} ({hold_back.words})"
        work.notes.insert(0, f"The test set, {held}, is kept out of everything that is learnt.")
    if training.empty or (test is not None and test.empty):
        if training.empty:
            failure = failure or "The test set leaves no row to learn from."
        else:
            failure = failure or "The test set has no row left after the steps."
        training, test = work.frame, None
        work.notes.pop(0)
    said = (*(Note(note, Weight.ROWS) for note in work.notes), *table.said)
    digest = digest_of(table.digest.encode(), (steps, hold_back))
    prepared = replace(table, frame=training, digest=digest, said=said)
    plan = Plan(tuple(steps), tuple(work.actions), tuple(work.inputs))
    return Prepared(prepared, test, plan, tuple(work.sizes), failure, work.filled, hold_back)


class _Work:
    """This holds a table, test rows included, while the steps are taken one by one."""

    def __init__(self, table: Table, hold_back: HoldBack, first_new_row: int, added: int) -> None:
        self.frame, self.style, self.hold_back = table.frame, table.settled, hold_back
        self.first_new_row, self.next_row = first_new_row, first_new_row
        self.test_rows = pd.Index([], int)
        self.is_split = hold_back.method in ("none", "file")
        self.actions: list[Action] = []
        self.inputs: list[pd.DataFrame] = []
        self.sizes: list[int] = []
        self.notes: list[str] = []
        self.filled: dict[str, pd.Index] = {}
        self.earlier: list[pd.DataFrame] = []  # the frame before each renaming
        if hold_back.file and hold_back.file.questions:
            self.notes.append("The test rows are not used until the question on them is answered.")
        elif hold_back.method == "file" and hold_back.file:
            more = respelt(hold_back.file.frame, self.frame)
            self.test_rows = pd.RangeIndex(len(more)) + first_new_row + added
            self.frame = stacked(self.frame, more.set_axis(self.test_rows))
        elif hold_back.method == "file":
            self.notes.append("The file of test rows is not here. Upload it on the Data page.")

    def take(self, number: int, step: Step) -> None:
        action = self._learn(number, step)
        if action.expression.is_learnt and not self.is_split:
            self.split(f" It is chosen before step {number}, which learns from the other rows.")
            action = self._learn(number, step)
        read = self.frame[action.expression.columns if action.does == "set" else []]
        try:
            self._act(step, action)
        except InputError as error:
            raise InputError(f"Step {number} cannot be taken. {error}") from None
        self.actions.append(action)
        self.inputs.append(read)
        self.sizes.append(len(self.frame))

    def split(self, why: str = "") -> None:
        if self.is_split:
            return
        try:
            held = self._held_rows()
        except InputError as error:
            raise InputError(f"The test set cannot be chosen.{why} {error}") from None
        if not held.any():
            raise InputError("The test set cannot be chosen: its rule holds in no row.")
        self.test_rows, self.is_split = self.frame.index[held], True

    def _held_rows(self) -> Mask:
        """Return which rows to hold back. A rule may call a column by a name that it had before."""
        refusals = []
        for frame in (self.frame, *self.earlier[::-1]):
            try:
                held = self.hold_back.rows_in(frame, frame.index < self.first_new_row)
                return held if frame is self.frame else self.frame.index.isin(frame.index[held])
            except InputError as error:
                refusals.append(error)
        raise refusals[0]

    def _learn(self, number: int, step: Step) -> Action:
        training = ~self.frame.index.isin(self.test_rows) if len(self.test_rows) else None
        try:
            return step.learn(Scope(self.frame, training, style=self.style))
        except InputError as error:
            raise InputError(f"Step {number} cannot be taken. {error}") from None

    def _act(self, step: Step, action: Action) -> None:
        frame = self.frame
        if action.name:
            rows = filled_rows(action.expression, frame, self.filled, isinstance(step, Fill))
            self.filled.pop(action.name, None)
            if len(rows):
                self.filled[action.name] = rows
        if action.does == "rename":
            self.earlier.append(frame)
            self.frame = frame.rename(columns={action.expression.column: action.name})
        elif action.does == "set":
            self.frame = with_column(frame, action.name, action.expression.series(frame))
        elif action.does == "keep":
            self._keep(step, action.expression.series(frame).to_numpy())
        else:
            blank = pd.DataFrame(index=[self.next_row])
            row = pd.DataFrame({name: value.series(blank) for name, value in action.cells})
            self.frame = stacked(frame, row)
            self.next_row += 1
            self.notes.append(f"You added row {self.next_row:,}.")

    def _keep(self, step: Step, holds: np.ndarray) -> None:
        kept: Mask = holds == 1
        if not kept.any():
            raise InputError("It would keep no row.")
        unknown = int(np.isnan(holds).sum())
        gaps = f", {unknown:,} of them for a missing value" if unknown else ""
        if gone := len(kept) - int(kept.sum()):
            self.notes.append(f"“{step.words}” leaves out {counted(gone, 'row')}{gaps}.")
        self.frame = self.frame[kept]
