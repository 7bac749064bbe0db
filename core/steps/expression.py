"""A formula that has been checked against a table, with its summaries as fixed numbers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from . import operations as op
from .functions import SIGNS
from .ordering import Order

READERS = {"N": op.numbers, "L": op.numbers, "D": op.days, "T": op.texts}


@dataclass(frozen=True, eq=False)
class Expression:
    """An expression is a call of `run` on its `parts`, or else a `column`, or else a `value`.

    Its `kind` is N for a number, L for a condition (logic), T for text or D for a date. The
    value may also be the rows' Order, whose kind is O.
    """

    kind: str
    value: Any = None
    column: str | None = None
    run: Callable[..., Any] | None = None
    parts: tuple["Expression", ...] = ()
    needs_history: bool = False
    is_learnt: bool = False

    @property
    def is_fixed(self) -> bool:
        return self.run is None and self.column is None and not isinstance(self.value, np.ndarray)

    def within(self) -> Iterator["Expression"]:
        """Yield this expression and all those inside it."""
        yield self
        for part in self.parts:
            yield from part.within()

    @property
    def columns(self) -> list[str]:
        return [*dict.fromkeys(each.column for each in self.within() if each.column is not None)]

    @property
    def order(self) -> Order | None:
        """Return the order in which this looks at other rows, if it does."""
        return next((each.value for each in self.within() if each.kind == "O"), None)

    def in_order(self, order: Order) -> "Expression":
        """Return this expression, looking at other rows in another order."""
        if self.kind == "O":
            return fixed(order, "O")
        return replace(self, parts=tuple(part.in_order(order) for part in self.parts))

    def values(self, frame: pd.DataFrame) -> Any:
        if self.kind == "O":
            return self.value.places.reindex(frame.index)
        if self.column is not None:
            return READERS[self.kind](frame[self.column])
        if self.run is op.row_numbers:
            return op.row_numbers(frame)
        if self.run is None:
            return self.value
        with np.errstate(all="ignore"):
            return self.run(*(part.values(frame) for part in self.parts))

    def series(self, frame: pd.DataFrame) -> pd.Series:
        values = self.values(frame)
        return op.column(op.dates(values) if self.kind == "D" else values, frame)

    def python_column(self, quote: Callable[[str], str], frame: str = "data") -> str:
        values = self.python(quote)
        if self.kind == "D":
            values = f"dates({values})"
        return f"column({values}, {frame})"

    def python(self, quote: Callable[[str], str]) -> str:
        """Return Python code that does what `values` does, in a script that has the operations.

        All text goes through `quote`.
        """
        if self.kind == "O":
            return "order.loc[data.index]"
        parts = [part.python(quote) for part in self.parts]
        if self.column is not None:
            return f"{READERS[self.kind].__name__}(data[{quote(self.column)}])"
        if self.run is None:
            return _literal(self.value, quote)
        if self.run in SIGNS:
            left, right = parts
            return f"({left} {SIGNS[self.run]} {right})"
        home = "" if getattr(self.run, "__module__", "") == op.__name__ else "np."
        return f"{home}{self.run.__name__}({', '.join(parts) or 'data'})"


def fixed(value: Any, kind: str = "") -> Expression:
    return Expression(kind, value)


def _literal(value: Any, quote: Callable[[str], str]) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_literal(each, quote) for each in value)}]"
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, bool):
        return repr(value)
    written = repr(float(value)) if math.isfinite(value) else f"float('{value}')"
    return f"({written})" if written[0] == "-" else written
