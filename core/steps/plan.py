"""Steps taken in order, on a table and again on new rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..errors import InputError
from ..lazy import cached_property
from ..spelling import level_key
from ..tables import Note, Table, Weight, column_kind, digest_of
from ..wording import counted, listing
from .filling import filled_rows, without_filled
from .formula import Scope
from .holding_back import HoldBack
from .kinds import Action, AddRow, Fill, Step
from .lineage import Change, Version, last_versions

MOST_STEPS = 50


@dataclass(frozen=True, eq=False)
class Plan:
    """A plan holds the steps, with all that they learnt from the training rows."""

    steps: tuple[Step, ...] = ()
    actions: tuple[Action, ...] = ()
    inputs: tuple[pd.DataFrame, ...] = ()  # the columns that each action made a column from

    @cached_property
    def _columns(self) -> dict[str, Version]:
        return last_versions(self.actions, self.inputs)

    def sources(self, name: str) -> set[str]:
        """Return the columns that this one is made from, in the sense of `made_from`."""
        return {other for other in self._columns if name in self.made_from(other)}

    def made_from(self, name: str) -> set[str]:
        """Return the other columns that the steps made from this one, through any chain.

        All names are those after the steps. A column does not count if it uses only earlier rows
        of this one, as a lag does, or only a summary such as its mean.
        """
        if name not in self._columns:
            return set()
        source = self._columns[name]
        made = {other for other, version in self._columns.items() if version.is_made_from(source)}
        return made - {name}

    def giving_away(self, target: str) -> set[str]:
        """Return the columns that would give this target away, and so must not predict it.

        Those are made from it or, if it is only one column in another guise, from that column.
        """
        found = self.made_from(target)
        roots, _ = self.behind([target], has_history=False)
        if len(roots) == 1 and roots[0] in self.sources(target):
            found |= {roots[0], *self.made_from(roots[0])}
        return found - {target}

    def remade(self, frame: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
        """Return prepared rows with new values in this column and in those made from it.

        Each row changes on its own: summaries, and what it takes from other rows, stay as they
        were. Those, and any column that a later step overwrote, are found by the row's label.
        """
        result = _with_column(frame, name, values)
        if followers := self.made_from(name).intersection(frame.columns):
            change = Change(self._columns, frame, name, result[name])
            for follower in followers:
                result[follower] = change.values_of(self._columns[follower])
        return result

    def behind(
        self, names: Iterable[str], given: Collection[str] = (), has_history: bool = True
    ) -> tuple[list[str], list[Action]]:
        """Return the columns that are needed to make these, and the actions that make them.

        A column that is `given`, or that needs a history which is lacking, is taken as it is.
        """
        wanted = dict.fromkeys(names)  # dicts serve as sets that keep their order
        settled: dict[str, None] = {}
        actions: list[Action] = []
        for action in reversed(self.actions):
            if action.does in ("set", "rename") and action.name in wanted:
                del wanted[action.name]
                if action.name in given or (action.expression.needs_history and not has_history):
                    settled[action.name] = None
                else:
                    wanted |= dict.fromkeys(action.expression.columns)
                    actions.insert(0, action)
        return [*(wanted | settled)], actions

    def names_now(self, names: Iterable[str]) -> dict[str, str]:
        """Return what each of the file's columns is called after the steps."""
        now = {name: name for name in names}
        for action in self.actions:
            if action.does == "rename":
                for original, current in now.items():
                    if current == action.expression.column:
                        now[original] = action.name
        return now

    def replay(
        self, rows: pd.DataFrame, names: Collection[str], source: pd.DataFrame, has_history: bool
    ) -> pd.DataFrame:
        """Return new rows with these columns made. `source` is the table before the steps."""
        given = [name for name in rows if name not in source]
        inputs, actions = self.behind(names, given, has_history)
        absent = [name for name in inputs if name not in rows]
        if actions and absent:
            raise InputError(
                f"The new rows have no column {listing(absent, 'or')}, which the model’s steps "
                f"need. Their columns are {listing(rows.columns)}."
            )
        rows = _respelt(rows, source) if actions else rows
        if any(action.expression.needs_history for action in actions):
            return self._continuing(rows, source, actions)
        for action in actions:
            rows = _with_column(rows, action.name, action.expression.series(rows))
        return rows

    def _continuing(
        self, rows: pd.DataFrame, source: pd.DataFrame, wanted: list[Action]
    ) -> pd.DataFrame:
        """Return the new rows made as if they followed the source's, so a lag runs on into them."""
        first, past = source.index.max() + 1, source
        for action in self.actions:
            if any(action is each for each in wanted):
                new = rows.set_axis(pd.RangeIndex(len(rows)) + first)
                both = _stacked(past[action.expression.columns], new)
                values = action.expression.series(both)[len(past) :].set_axis(rows.index)
                rows = _with_column(rows, action.name, values)
            if action.does == "keep":
                past = past[action.expression.series(past) == 1]
            elif action.does != "add":
                past = _with_column(past, action.name, action.expression.series(past))
        return rows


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
            more = _respelt(hold_back.file.frame, self.frame)
            self.test_rows = pd.RangeIndex(len(more)) + first_new_row + added
            self.frame = _stacked(self.frame, more.set_axis(self.test_rows))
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
            self.frame = _with_column(frame, action.name, action.expression.series(frame))
        elif action.does == "keep":
            self._keep(step, action.expression.series(frame).to_numpy())
        else:
            blank = pd.DataFrame(index=[self.next_row])
            row = pd.DataFrame({name: value.series(blank) for name, value in action.cells})
            self.frame = _stacked(frame, row)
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


def _with_column(frame: pd.DataFrame, name: str, values: pd.Series) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    frame[name] = values
    return frame


def _stacked(frame: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    """Return `more` below `frame`, in the columns of `frame`, whose categories keep their order."""
    columns = {}
    for name, ours in frame.items():
        theirs = more[name] if name in more else ours[:0].reindex(more.index)
        if column_kind(ours) == "category":
            ours, theirs = ours.astype("category"), theirs.astype("category")
            levels = ours.cat.categories.append(theirs.cat.categories).unique()
            ours, theirs = ours.cat.set_categories(levels), theirs.cat.set_categories(levels)
        columns[name] = pd.concat([ours, theirs])
    stacked = pd.DataFrame(columns, frame.index.append(more.index))
    stacked.attrs = frame.attrs
    return stacked


def _respelt(rows: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with their categories spelt as the source spells them."""
    for name in rows.columns.intersection(source.columns):
        if isinstance(source[name].dtype, pd.CategoricalDtype):
            levels = source[name].cat.categories
            known = {level_key(str(level)): level for level in levels}
            spellings = {
                label: label if label in levels else known.get(level_key(str(label)), label)
                for label in rows[name].dropna().unique()
            }
            respelt = rows[name].astype(object).map(spellings).astype("category")
            rows = _with_column(rows, name, respelt)
    return rows
