"""The steps as they were learnt: what they made from what, and taking them again on new rows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..errors import InputError
from ..lazy import cached_property
from ..wording import listing
from .frames import respelt, stacked, with_column
from .kinds import Action, Step
from .lineage import Change, Version, last_versions
from .ordering import Order


@dataclass(frozen=True, eq=False)
class Plan:
    """A plan holds the steps, with all that they learnt from the training rows."""

    steps: tuple[Step, ...] = ()
    actions: tuple[Action, ...] = ()
    inputs: tuple[pd.DataFrame, ...] = ()  # the columns that each action read

    @cached_property
    def _columns(self) -> dict[str, Version]:
        return last_versions(self.actions, self.inputs)

    @property
    def orders(self) -> list[Order]:
        """Return the order of each step that looks at other rows."""
        return [order for action in self.actions if (order := action.expression.order)]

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
        result = with_column(frame, name, values)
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

    def behind_orders(self, actions: Collection[Action]) -> tuple[list[str], list[Action]]:
        """Return the columns and actions behind the times and series that these actions follow."""
        columns: list[str] = []
        making: list[Action] = []
        for at, action in enumerate(self.actions):
            if (order := action.expression.order) and any(action is each for each in actions):
                read, made = Plan(actions=self.actions[:at]).behind(order.keys)
                columns, making = columns + read, making + made
        return [*dict.fromkeys(columns)], making

    def words_of(self, at: int) -> str:
        """Return what the step at this place does, with the order that it followed."""
        step = self.steps[at]
        return step.words_with(self.actions[at]) if at < len(self.actions) else step.words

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
        rows = respelt(rows, source) if actions else rows
        if any(action.expression.needs_history for action in actions):
            return self._continuing(rows, source, actions)
        for action in actions:
            rows = with_column(rows, action.name, action.expression.series(rows))
        return rows

    def _continuing(
        self, rows: pd.DataFrame, source: pd.DataFrame, wanted: list[Action]
    ) -> pd.DataFrame:
        """Return the new rows made among the table's own, so that a lag runs on into them."""
        ends = [order.keys.index.max() for order in self.orders]
        new = rows.set_axis(pd.RangeIndex(len(rows)) + max([source.index.max(), *ends]) + 1)
        _, making_keys = self.behind_orders(wanted)
        for action, past in zip(self.actions, self.inputs, strict=True):
            expression = action.expression
            is_wanted = any(action is each for each in (*wanted, *making_keys))
            if not (is_wanted and {*expression.columns} <= {*new}):
                continue
            if order := expression.order:
                expression = expression.in_order(order.continued(new))
            both = stacked(past, new) if expression.needs_history else new
            new = with_column(new, action.name, expression.series(both).loc[new.index])
        return new.set_axis(rows.index)
