"""Taking the steps on a table, and holding back its test rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from ..structure import NO_TIME
from ..tables import Note, Table, Weight, digest_of
from ..wording import counted
from .filling import filled_rows, without_filled
from .formula import Scope
from .frames import respelt, stacked, with_column
from .holding_back import Held, HoldBack
from .kinds import Action, AddRow, Fill, Rename, Step
from .ordering import Order, OrderChoice, find_order
from .plan import Plan

MOST_STEPS = 50
_SOUGHT = OrderChoice()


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
    held: Held | None = None  # how the test rows were chosen
    start: pd.DataFrame | None = None  # before the steps, with a second file's rows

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
    table: Table,
    steps: Sequence[Step],
    hold_back: HoldBack,
    first_new_row: int,
    order: OrderChoice = _SOUGHT,
) -> Prepared:
    """Take the steps, and hold back the test set just before the first that learns anything.

    Added rows are labelled from `first_new_row`, and a second file's come after those. The
    `order` calls columns by the names that they have after the steps.
    """
    if not steps and hold_back.method == "none":
        return Prepared(table)
    work = _Work(table, steps, hold_back, first_new_row, order)
    start, failure = work.frame, ""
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
        how = work.held.words if work.held else "from a second file"
        held = f"{counted(len(test), 'row')} ({how})"
        work.notes.insert(0, f"The test set, {held}, is kept out of everything that is learnt.")
    if training.empty or (test is not None and test.empty):
        if training.empty:
            failure = failure or "The test set leaves no row to learn from."
        else:
            failure = failure or "The test set has no row left after the steps."
        training, test = work.frame, None
        work.notes.pop(0)
    said = (*(Note(note, Weight.ROWS) for note in dict.fromkeys(work.notes)), *table.said)
    digest = digest_of(table.digest.encode(), (steps, hold_back, work.followed))
    prepared = replace(table, frame=training, digest=digest, said=said)
    plan = Plan(tuple(steps), tuple(work.actions), tuple(work.inputs))
    sizes = tuple(work.sizes)
    return Prepared(prepared, test, plan, sizes, failure, work.filled, hold_back, work.held, start)


class _Work:
    """This holds a table, test rows included, while the steps are taken one by one."""

    def __init__(
        self,
        table: Table,
        steps: Sequence[Step],
        hold_back: HoldBack,
        first_new_row: int,
        order: OrderChoice,
    ) -> None:
        self.steps, self.order_choice = steps, order
        self.held: Held | None = None
        self.followed: list[str] = []  # each order and grouping, in words
        self.left_out: list[tuple[int, pd.DataFrame, Mask]] = []  # by the filter at each place
        self.table = table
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
            added = sum(isinstance(step, AddRow) for step in steps)
            self.test_rows = pd.RangeIndex(len(more)) + first_new_row + added
            self.frame = stacked(self.frame, more.set_axis(self.test_rows))
        elif hold_back.method == "file":
            self.notes.append("The file of test rows is not here. Upload it on the Data page.")

    def take(self, number: int, step: Step) -> None:
        action = self._learn(number, step)
        if action.expression.is_learnt and not self.is_split:
            self.split(f" It is chosen before step {number}, which learns from the other rows.")
            action = self._learn(number, step)
        read = self.frame[action.expression.columns]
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
            self.held = self._held_rows()
        except InputError as error:
            raise InputError(f"The test set cannot be chosen.{why} {error}") from None
        if not self.held.rows.any():
            cause = "its rule holds in no row" if self.hold_back.rule else "no row can be in it"
            raise InputError(f"The test set cannot be chosen: {cause}.")
        self.test_rows, self.is_split = self.frame.index[self.held.rows], True
        self.followed.append(self.held.words)

    def _held_rows(self) -> Held:
        """Return which rows to hold back. A rule may call a column by a name that it had before."""
        refusals = []
        for frame in (self.frame, *self.earlier[::-1]):
            try:
                scope, is_free = (
                    Scope(frame, ordering=self._order),
                    frame.index < self.first_new_row,
                )
                held = self.hold_back.rows_in(scope, is_free, self._choice_now().cluster)
                return held._replace(rows=self.frame.index.isin(frame.index[held.rows]))
            except InputError as error:
                refusals.append(error)
        raise refusals[0]

    def _learn(self, number: int, step: Step) -> Action:
        training = ~self.frame.index.isin(self.test_rows) if len(self.test_rows) else None
        try:
            return step.learn(Scope(self.frame, training, style=self.style, ordering=self._order))
        except InputError as error:
            raise InputError(f"Step {number} cannot be taken. {error}") from None

    def _choice_now(self) -> OrderChoice:
        """Return the chosen time and groups, by the names that they have at this step."""
        time, cluster = self.order_choice.time, self.order_choice.cluster
        for step in reversed(self.steps[len(self.actions) :]):
            if isinstance(step, Rename):
                time, cluster = (step.column if n == step.name else n for n in (time, cluster))
        return OrderChoice(time, cluster)

    def _order(self, frame: pd.DataFrame) -> Order:
        later = self.test_rows if self.hold_back.method == "file" else None
        order = find_order(frame, self._choice_now(), self._with_rows_left_out(frame), later)
        self.followed.append(order.words)
        # A time may be dismissed for the sake of the errors, with no thought of the steps.
        if self.order_choice.time == NO_TIME and (time := _SOUGHT.columns_in(frame)[0]):
            self.notes.append(
                f"Lags and the last rows follow the file’s order, not {time}, since the time is "
                "set to None."
            )
        return order

    def _with_rows_left_out(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return the frame with the excluded and filtered rows back in their places."""
        unedited = (self.order_choice.unedited or self.table).frame
        excluded = pd.RangeIndex(self.first_new_row).difference(self.table.frame.index)
        parts = [(0, unedited.reindex(excluded))] if len(excluded) else []
        parts += [(at, rows[~kept]) for at, rows, kept in self.left_out if not kept.all()]
        for at, rows in parts:
            for action in self.actions[at:]:
                made = action.expression
                if action.name and not made.needs_history and {*made.columns} <= {*rows}:
                    rows = with_column(rows, action.name, made.series(rows))
            frame = stacked(frame, rows[~rows.index.isin(frame.index)])
        return frame.sort_index() if parts else frame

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
        self.left_out.append((len(self.actions), self.frame, kept))
        self.frame = self.frame[kept]
