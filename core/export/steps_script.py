"""A script that repeats the steps, from the table as it was before them."""

from pathlib import Path

import pandas as pd

from ..steps import Plan, operations
from ..tables import column_kind
from .spreadsheets import inert, to_csv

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


def steps_files(plan: Plan, before: pd.DataFrame, first_new_row: int) -> dict[str, str | bytes]:
    numbered = before.copy(deep=False)
    numbered.insert(0, "Row number in the file", before.index + 1, allow_duplicates=True)
    return {
        "steps.py": steps_script(plan, before, first_new_row),
        "operations.py": Path(operations.__file__).read_text("utf-8"),
        "before_steps.csv": to_csv(numbered),
    }


def steps_script(plan: Plan, before: pd.DataFrame, first_new_row: int) -> str:
    """Users' text enters only through `repr`."""
    kinds = {name: column_kind(column) for name, column in before.items()}
    lines = [_OPENING.rstrip()]
    for kind, convert in (
        ("number", "data[name].astype(float)"),
        ("date", 'pd.to_datetime(data[name], format="ISO8601")'),
    ):
        if names := [_quote(name) for name in kinds if kinds[name] == kind]:
            lines += [f"for name in [{', '.join(names)}]:", f"    data[name] = {convert}"]
    for step, action in zip(plan.steps, plan.actions, strict=True):
        lines.append(f"\n# {step.words!r}")
        if action.does == "add":
            cells = (
                f"{_quote(n)}: {value.python_column(_quote, 'new')}" for n, value in action.cells
            )
            lines.append(f"new = pd.DataFrame(index=[{first_new_row}])")
            lines.append(f"data = pd.concat([data, pd.DataFrame({{{', '.join(cells)}}})])")
            first_new_row += 1
        elif action.does == "rename":
            old = _quote(str(action.expression.column))
            lines.append(f"data = data.rename(columns={{{old}: {_quote(action.name)}}})")
        elif action.does == "keep":
            lines.append(f"data = data[{action.expression.python_column(_quote)} == 1]")
        else:
            lines.append(f"data[{_quote(action.name)}] = {action.expression.python_column(_quote)}")
    return "\n".join(lines) + "\n" + _CLOSING


def _quote(text: str) -> str:
    return repr(inert(text))
