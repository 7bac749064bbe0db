"""The part of a plan that a model rests on, and the part of the table that it needs."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from ..steps import Action, AddRow, Plan, Step


class Taken(NamedTuple):
    """This is a step as it was taken, with what it did."""

    number: int  # as the Data page counts it
    step: Step
    action: Action
    row: int  # the label of the row that it adds, if it adds one
    withheld: tuple[str, ...] = ()  # levels that it names, which only left-out rows have


@dataclass(frozen=True, eq=False)
class Preparation:
    """A preparation is some steps, and the table to take them on."""

    table: pd.DataFrame
    steps: Sequence[Taken]
    first: int = 1  # the table is as it was just before this step
    is_filtered: bool = False  # the table has only rows that every filter keeps


def steps_taken(plan: Plan, first_new_row: int = 0) -> list[Taken]:
    """Return every step of the plan, with added rows labelled from `first_new_row`."""
    taken, row = [], first_new_row
    for number, (step, action) in enumerate(zip(plan.steps, plan.actions, strict=True), start=1):
        taken.append(Taken(number, step, action, row))
        if action.does == "add":
            row += 1
    return taken


def steps_behind(steps: Sequence[Taken], columns: Iterable[str]) -> tuple[list[Taken], set[str]]:
    """Return the steps that make these columns or choose the rows, and the columns that they read.

    An added row keeps only its cells in those columns.
    """
    wanted, used = set(columns), list[Taken]()
    for taken in reversed(steps):
        step, action = taken.step, taken.action
        if isinstance(step, AddRow):
            typed = tuple(cell for cell in step.cells if cell[0] in wanted)
            values = tuple(cell for cell in action.cells if cell[0] in wanted)
            taken = taken._replace(
                step=replace(step, cells=typed), action=action._replace(cells=values)
            )
        elif action.does == "keep":
            wanted |= set(action.expression.columns)
        elif action.name in wanted:
            wanted = (wanted - {action.name}) | set(action.expression.columns)
        else:
            continue
        used.insert(0, taken)
    return used, wanted


def narrowed(whole: Preparation, columns: Collection[str], rows: pd.Index) -> Preparation:
    """Return the fewest steps, and the least of the table, that give these columns in these rows.

    Filters are not repeated, since the rows that they leave out are gone already.
    """
    tables = _table_before_each_step(whole)
    kept = tables[-1].index
    unfiltered = [taken for taken in whole.steps if taken.action.does != "keep"]
    looking_back = [
        taken.number
        for taken in steps_behind(unfiltered, columns)[0]
        if taken.action.expression.needs_history
    ]
    # A lag that reads rows which a later filter leaves out cannot be repeated, so it comes made.
    done = max((n for n in looking_back if not tables[n].index.isin(kept).all()), default=0)
    if any(number > done for number in looking_back):
        rows = kept  # a lag runs through the rows that the fit itself has to skip
    used, inputs = steps_behind([each for each in unfiltered if each.number > done], columns)
    steps = [
        taken._replace(withheld=_levels_of_other_rows(taken, tables, rows))
        for taken in used
        if taken.action.does != "add" or taken.row in rows
    ]
    steps += [taken for taken in whole.steps[done:] if taken.action.does == "keep"]
    start = tables[done]
    table = start.loc[start.index.isin(rows), start.columns.isin(inputs)]
    return Preparation(table, sorted(steps, key=lambda taken: taken.number), done + 1, True)


def _table_before_each_step(whole: Preparation) -> list[pd.DataFrame]:
    """Return the table before each step, and then the table after the last."""
    tables = [whole.table]
    for taken in whole.steps:
        table, action = tables[-1].copy(deep=False), taken.action
        if action.does == "add":
            blank = pd.DataFrame(index=[taken.row])
            row = pd.DataFrame({name: value.series(blank) for name, value in action.cells})
            table = pd.concat([table, row])
        elif action.does == "rename":
            table = table.rename(columns={action.expression.column: action.name})
        elif action.does == "keep":
            table = table[action.expression.series(table) == 1]
        else:
            table[action.name] = action.expression.series(table)
        tables.append(table)
    return tables


def _levels_of_other_rows(
    taken: Taken, tables: Sequence[pd.DataFrame], rows: pd.Index
) -> tuple[str, ...]:
    """Return the levels that a step names, but neither meets nor makes in these rows."""
    action, before, after = taken.action, tables[taken.number - 1], tables[taken.number]
    named = pd.Index(
        [
            text
            for part in action.expression.within()
            for text in (part.value if isinstance(part.value, tuple) else [part.value])
            if isinstance(text, str)
        ]
    ).unique()
    if named.empty:
        return ()
    levels = {
        level
        for table in (tables[0], before)
        for kind in table.dtypes
        if isinstance(kind, pd.CategoricalDtype)
        for level in named.intersection(kind.categories)
    }
    for column in (after[action.name], *(before[name] for name in action.expression.columns)):
        levels -= {*map(str, column[column.index.isin(rows)].unique()), column.name}
    return tuple(text for text in named if text in levels)
