"""The model that a person would begin with, from the columns' names, kinds and order.

How well a column fits plays no part: choosing by that would make noise look significant.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import listing
from .columns import column_kind, open_questions
from .numerals import read_numeral
from .roles import Role, error_bars_of, labels_rows, named_as_label, role_of
from .tallies import find_tally

_TARGET_NAME = re.compile(r"(?i)y( ?[(\[].*)?|target|outcome|response|dependent([\W_]?var\w*)?")
_YES_OR_NO_NAME = re.compile(r"(?i)label|class|diagnosis|survived|default|churn(ed)?|admit(ted)?")
_RESULT_WORD = re.compile(r"(?i)score|grade|mark|result|price|sales|profit|salary|wage|yield")
_HANDFUL, _MOST_LEVELS, _MOST_CLASSES = 5, 8, 50
_LEFT_OUT: dict[Role, str] = {
    "identifier": "identifiers",
    "code": "codes",
    "error bar": "error bars",
}


class Start(NamedTuple):
    target: str
    features: tuple[str, ...]
    note: str = ""  # on the columns of numbers that were left out


def starting_model(frame: pd.DataFrame) -> Start:
    """Return a measured column as the target, and the first few full ones as its features."""
    tally = find_tally(frame)
    is_counted = tally is not None and tally.belief == "certain"
    if tally:
        frame = frame.drop(columns=list(tally.shares))
        if is_counted:
            frame = frame.drop(columns=tally.column)
    columns = _Columns(frame)
    target = columns.target()
    rows = usable_rows(frame[target])
    offered = [name for name in columns.having("measure", "setting") if name != target]
    full = _full(offered, columns.usable, rows)
    features = full[: max(min(_HANDFUL, int(rows.sum()) - 2), 1)]
    if is_counted:  # every other column of a frequency table describes its cases
        features = [n for n in frame if n in (*features, *columns.choices(_MOST_LEVELS))]
    features = [name for name in features if name != target] or columns.last_resort(target)
    left_out = {why: columns.having(role) for role, why in _LEFT_OUT.items()}
    left_out["many gaps"] = [name for name in offered if name not in full]
    left_out["waiting for your answer"] = columns.waiting
    used = (target, *features, error_bars_of(frame, target))
    left_out = {why: [n for n in names if n not in used] for why, names in left_out.items()}
    return Start(target, tuple(features), _note(len(features), len(full), left_out))


class _Columns:
    """This sorts a table's columns by the part that each could play."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.asked = frame, open_questions(frame)
        self.kinds = {name: column_kind(column) for name, column in frame.items()}
        self.usable = {n: usable_rows(frame[n]) for n in frame if self.kinds[n] != "category"}
        self.varied = [name for name, rows in self.usable.items() if varies(frame[name][rows])]
        self.roles = {n: role_of(frame, n) for n in self.varied if self.kinds[n] == "number"}
        self.waiting = [n for n in self.asked if n not in self.usable and _looks_measured(frame[n])]

    def having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def choices(self, most: int) -> list[str]:
        """Return the categories that have from 2 to `most` levels, and whose levels repeat."""
        names = (n for n, kind in self.kinds.items() if kind == "category" and n not in self.asked)
        most = min(most, len(self.frame) // 2)
        return [name for name in names if 1 < self.frame[name].nunique() <= most]

    def target(self) -> str:
        """Return a column that is named like a target, or else a measure, or else the next best."""
        measures = self._filled_measures()
        if named := self._named_as_target(measures):
            return named
        if measures:
            return measures[0] if self._leads_with_target(measures) else measures[-1]
        numeric = [name for name, kind in self.kinds.items() if kind == "number"]
        for names in (
            self.choices(2),
            self.having("setting")[1:],
            self.having("error bar"),  # with nothing to be the error of, it was itself measured
            self.having("setting"),
            self.choices(_MOST_CLASSES),
            [name for name in numeric if name not in self.roles],
            numeric,
            list(self.asked),
        ):
            if names:
                return names[-1]
        raise InputError("No column holds numbers, so there is nothing to fit.")

    def last_resort(self, target: str) -> list[str]:
        """Return at most one feature, for a table that has no second column of measurements."""
        dates = [name for name in self.varied if self.kinds[name] == "date"]
        unnamed = (name for name in self.having("identifier") if not named_as_label(name))
        counters = [name for name in unnamed if labels_rows(self.frame, name)]
        if found := [name for name in (*self.waiting, *dates, *counters) if name != target]:
            return found[:1]
        if target in self.usable and self.choices(2):
            return []  # the yes or no is as likely to be the target, which the page offers
        groupings = (*self.having("code"), *self.choices(_MOST_LEVELS))
        return [name for name in groupings if name != target][-1:]

    def _filled_measures(self) -> list[str]:
        """Return the measures at least half as full as the fullest, and any still asked about."""
        sizes = {name: self.usable[name].sum() for name in self.having("measure")}
        most = max(sizes.values(), default=0)
        return [n for n in self.kinds if n in self.waiting or 2 * sizes.get(n, -1) >= most]

    def _named_as_target(self, measures: list[str]) -> str | None:
        """Return the last column that is named like a target, if there is one.

        A y between an x and a later measure is a coordinate, and is passed over.
        """
        names, pairs = list(self.kinds), self.choices(2)
        for name in reversed(names):
            is_pair = name in pairs or (name in self.roles and self.frame[name].nunique() == 2)
            if is_pair and _YES_OR_NO_NAME.fullmatch(name):
                return name
            if _TARGET_NAME.fullmatch(name) and (is_pair or name in (*self.roles, *measures)):
                at = names.index(name)
                follows_x = at > 0 and names[at - 1].lower() == "x"
                if not (follows_x and any(later in measures for later in names[at + 1 :])):
                    return name
        return None

    def _leads_with_target(self, measures: list[str]) -> bool:
        """Return whether the target comes first, as in R's wide tables that end in labels."""
        names = [name for name in self.kinds if self.roles.get(name) != "identifier"]
        ends_in_labels = not any(
            name in measures or self.roles.get(name) == "error bar" for name in names[-2:]
        )
        if _RESULT_WORD.search(measures[-1]) or measures[0].lower() in ("age", "time"):
            return False
        return len(measures) >= _HANDFUL and names[0] == measures[0] and ends_in_labels


def _note(chosen: int, offered: int, left_out: dict[str, list[str]]) -> str:
    sentences = []
    if chosen < offered:
        sentences.append(f"Of {offered:,} columns it takes the first {chosen}, however they fit.")
    if why := [f"{listing(names, most=3)} ({why})" for why, names in left_out.items() if names]:
        sentences.append(f"It leaves out {'; '.join(why)}.")
    return " ".join(["This is a first choice of features.", *sentences]) if sentences else ""


def _full(names: list[str], usable: dict[str, np.ndarray], rows: np.ndarray) -> list[str]:
    """Return the columns whose gaps cost about a tenth of the rows at most, or else the fullest."""
    total = rows.sum()
    costs = {name: np.count_nonzero(rows & ~usable[name]) for name in names}
    affordable = max(total / 10, min(total / 5, 3))
    if cheap := [name for name in names if costs[name] <= affordable]:
        return cheap
    fullest_first = sorted(names, key=lambda name: costs[name])
    return [name for name in fullest_first if total - costs[name] > 1][:1]


def _looks_measured(texts: pd.Series) -> bool:
    """Return whether a column that is still text, as it awaits an answer, holds measurements."""
    some = texts.dropna().head(50).astype(str)
    return bool(some.map(read_numeral).notna().any() and not some.str.match(r"0\d").any())


def usable_rows(column: pd.Series) -> np.ndarray:
    """Return whether each value is neither missing nor infinite."""
    usable = column.notna()
    if column.dtype.kind == "f":
        usable &= ~np.isinf(column)
    return usable.to_numpy()


def varies(present: pd.Series) -> bool:
    return len(present) > 1 and bool(present.min() < present.max())
