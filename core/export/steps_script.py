"""A script that repeats the steps, from the table as it was before them."""

from pathlib import Path

import pandas as pd

from ..steps import Order, operations
from ..tables import column_kind, unique_names
from .spreadsheets import inert
from .used_steps import Preparation, Taken

_OPENING = '''\
"""Repeats the steps taken in Slopewise, from before_steps.csv to after_steps.csv.

Means, medians, bins and rare levels were learnt from the training rows, and stand here as values.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from operations import *

np.seterr(all="ignore")
path = Path(__file__).with_name("before_steps.csv")
data = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""], encoding="utf-8-sig")
data = data.set_axis(data.iloc[:, 0].astype(int).to_numpy() - 1).iloc[:, 1:]  # by row number
'''
_CLOSING = '\ndata.to_csv(path.with_name("after_steps.csv"), index=False, encoding="utf-8-sig")\n'


def steps_files(preparation: Preparation) -> dict[str, str | pd.DataFrame]:
    """Return the script, the functions that it calls, and its table with the rows numbered."""
    table = preparation.table
    heading = unique_names([*table.columns, "Row number in the file"])[-1]
    rows = table.index.append(
        pd.Index([t.row for t in preparation.steps if t.action.does == "add"], int)
    )
    orders = {
        _order_file(taken): _numbered(order.places[order.places.index.isin(rows)], "row")
        for taken in preparation.steps
        if (order := _order_of(taken, preparation))
    }
    return {
        "steps.py": steps_script(preparation),
        "operations.py": Path(operations.__file__).read_text("utf-8"),
        "before_steps.csv": _numbered(table, heading),
        **orders,
    }


def _numbered(table: pd.DataFrame, heading: str) -> pd.DataFrame:
    return table.set_axis(pd.Index(table.index + 1, name=heading)).reset_index()


def _order_of(taken: Taken, preparation: Preparation) -> Order | None:
    """Return the order in which the script's step looks at other rows, if it does."""
    is_skipped = taken.action.does == "keep" and preparation.is_filtered
    return None if is_skipped else taken.action.expression.order


def _order_file(taken: Taken) -> str:
    return f"order_for_step_{taken.number}.csv"


def steps_script(preparation: Preparation) -> str:
    """Return the script's text, which users' text enters only through `repr`."""
    kinds = {name: column_kind(column) for name, column in preparation.table.items()}
    lines = [_OPENING.rstrip()]
    for kind, convert in (
        ("number", "data[name].astype(float)"),
        ("date", 'pd.to_datetime(data[name], format="ISO8601")'),
    ):
        if names := [_quote(name) for name in kinds if kinds[name] == kind]:
            lines += [f"for name in [{', '.join(names)}]:", f"    data[name] = {convert}"]
    if preparation.first > 1:
        lines.append(
            f"\n# The table is as it was after step {preparation.first - 1}, "
            "which looks back at rows that were later left out."
        )
    for taken in preparation.steps:
        if order := _order_of(taken, preparation):
            lines += [
                f"\n# Each row's series and period, as Slopewise counted them: {order.words!r}",
                f"order = pd.read_csv(path.with_name({_order_file(taken)!r}), index_col=0)",
                "order = order.set_axis(order.index - 1).astype(float)",
            ]
        if taken.action.does == "keep" and preparation.is_filtered:
            lines.append(f"\n# Step {taken.number} is a filter. Only rows that it keeps are here.")
        elif taken.withheld:
            lines.append(f"\n# Step {taken.number}. Levels that no row here has are withheld.")
            lines.append(_code(taken))
        else:
            lines += [f"\n# Step {taken.number}: {taken.step.words!r}", _code(taken)]
    return "\n".join(lines) + "\n" + _CLOSING


def _code(taken: Taken) -> str:
    """Return the Python that takes one step."""
    action = taken.action
    aliases = {text: f"(withheld {at})" for at, text in enumerate(taken.withheld, start=1)}

    def quote(text: str) -> str:
        return _quote(aliases.get(text, text))

    if action.does == "add":
        cells = (f"{quote(n)}: {value.python_column(quote, 'new')}" for n, value in action.cells)
        return (
            f"new = pd.DataFrame(index=[{taken.row}])\n"
            f"data = pd.concat([data, pd.DataFrame({{{', '.join(cells)}}}, new.index)])"
        )
    if action.does == "rename":
        old = quote(str(action.expression.column))
        return f"data = data.rename(columns={{{old}: {quote(action.name)}}})"
    if action.does == "keep":
        return f"data = data[{action.expression.python_column(quote)} == 1]"
    return f"data[{quote(action.name)}] = {action.expression.python_column(quote)}"


def _quote(text: str) -> str:
    return repr(inert(text))
