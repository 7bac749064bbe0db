"""The model that a person would begin with: a handful of full, telling columns."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import listing
from .columns import column_kind, open_questions
from .numerals import read_numeral

_COUNTER_NAME = re.compile(r"(?i)row( ?(label|number|names?))?|unnamed: \d+|index|obs|#|n[or°º]\.?")
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|.*[\W_](no\.?|#))|.*[a-z](Id|ID)")
_CODE_NAME = re.compile(r"(?i)(.*[\W_])?(zip|post(al)?|fips|(tele)?phone)([\W_]?(code|number))?")
_KEY_NAME = re.compile(r"(?i).*(id|code|key|number|num|no|ref)\.?")
_HANDFUL, _MOST_LEVELS, _ROWS_TO_JUDGE_BY = 5, 8, 3000


class Start(NamedTuple):
    target: str
    features: tuple[str, ...]
    note: str = ""  # on the columns of numbers that were left out


def starting_model(frame: pd.DataFrame) -> Start:
    """The last measured column is the target. With none, the last choice of answers is."""
    kinds = {name: column_kind(column) for name, column in frame.items()}
    usable = {name: usable_rows(frame[name]) for name in kinds if kinds[name] != "category"}
    varied = [name for name in usable if varies(frame[name][usable[name]])]
    numeric = [name for name in usable if kinds[name] == "number"]
    labels = [name for name in numeric if labels_rows(frame, name) or _is_code(frame[name])]
    measures = [name for name in varied if kinds[name] == "number" and name not in labels]
    asked = open_questions(frame)
    waiting = [name for name in asked if name not in usable and _looks_measured(frame[name])]
    most = max((usable[name].sum() for name in measures), default=0)
    filled = {*waiting, *(name for name in measures if 2 * usable[name].sum() >= most)}
    targets = [name for name in kinds if name in filled] or _choices(frame, kinds, 2)
    targets = targets or _choices(frame, kinds, 50) or [n for n in numeric if n not in labels]
    if not (targets := targets or numeric or list(asked)):
        raise InputError("No column holds numbers, so there is nothing to fit.")
    target = targets[-1]
    rows = usable[target] if target in usable else frame[target].notna().to_numpy()
    measures = [name for name in measures if name != target]
    full = _full(measures, usable, rows)
    features = _telling(frame, target, full, rows)
    left_out = {
        "identifiers": [name for name in labels if name != target and features],
        "many gaps": [name for name in measures if name not in full],
        "waiting for your answer": [name for name in waiting if name != target and features],
    }
    dates = [name for name in varied if kinds[name] == "date"]
    counters = [
        name
        for name in labels
        if name in varied and not named_as_label(name) and labels_rows(frame, name)
    ]
    for others in (waiting, dates, counters):
        features = features or [name for name in others if name != target][:1]
    if not features and (target not in usable or not _choices(frame, kinds, 2)):
        # Beside one number, a yes or no is as likely to be the target, which the page offers.
        features = [name for name in _choices(frame, kinds, _MOST_LEVELS) if name != target][-1:]
    return Start(target, tuple(features), _note(target, len(features), len(full), left_out))


def _note(target: str, chosen: int, offered: int, left_out: dict[str, list[str]]) -> str:
    sentences = [
        f"Of {offered:,} columns it takes the {chosen} that best go with {target}, a choice that "
        "flatters their p-values."
    ] * (chosen < offered)
    if why := [f"{listing(names, most=3)} ({why})" for why, names in left_out.items() if names]:
        sentences.append(f"It leaves out {'; '.join(why)}.")
    return " ".join(["This is a first choice of features.", *sentences]) if sentences else ""


def _full(names: list[str], usable: dict[str, np.ndarray], rows: np.ndarray) -> list[str]:
    """Those that each cost a tenth of the rows at most, or else the fullest."""
    total = rows.sum()
    costs = {name: np.count_nonzero(rows & ~usable[name]) for name in names}
    cheap = [name for name in names if costs[name] <= max(total / 10, min(total / 5, 3))]
    return (
        cheap
        or [name for name in sorted(names, key=costs.__getitem__) if total - costs[name] > 1][:1]
    )


def _telling(frame: pd.DataFrame, target: str, names: list[str], rows: np.ndarray) -> list[str]:
    """All of a few. Of many, add the best next one for as long as it does better than chance."""
    room = max(min(_HANDFUL, int(rows.sum()) - 2), 1)
    if len(names) <= room or column_kind(frame[target]) != "number":
        return names[:room]
    some = np.flatnonzero(rows)
    some = np.random.default_rng(0).permutation(some)[:_ROWS_TO_JUDGE_BY]
    values = frame.iloc[some][[*names, target]].to_numpy(float)
    with np.errstate(all="ignore"):
        known = np.isfinite(values)
        values = np.where(known, values, 0.0)
        values = np.nan_to_num(values / np.abs(values).max(axis=0))
        values = np.where(known, values - values.sum(axis=0) / known.sum(axis=0), 0.0)
        sizes, chosen = (values**2).sum(axis=0)[:-1], list[int]()
        while len(chosen) < room:
            x, y = values[:, :-1], values[:, -1]
            left = (x**2).sum(axis=0)
            shares = np.nan_to_num(np.where(left > 0.01 * sizes, (y @ x) ** 2 / left, 0) / (y @ y))
            best = int(shares.argmax())
            if chosen and shares[best] * len(y) < 2 * np.log(len(names)) + 2:
                break
            chosen.append(best)
            values = values - np.outer(x[:, best], x[:, best] @ values / left[best])
    return [names[at] for at in sorted(chosen)]


def _choices(frame: pd.DataFrame, kinds: dict[str, str], most: int) -> list[str]:
    """The categories with a few levels that repeat."""
    asked, most = open_questions(frame), min(most, len(frame) // 2)
    names = (name for name in kinds if kinds[name] == "category" and name not in asked)
    return [name for name in names if 1 < frame[name].nunique() <= most]


def _looks_measured(texts: pd.Series) -> bool:
    """Of a column that is still text, since a question about it is open."""
    some = texts.dropna().head(50).astype(str)
    return bool(some.map(read_numeral).notna().any() and not some.str.match(r"0\d").any())


def _is_code(column: pd.Series) -> bool:
    """A postcode, or long numbers that never repeat under a name such as PID."""
    name = str(column.name)
    if not (_CODE_NAME.fullmatch(name) or _KEY_NAME.fullmatch(name)):
        return False
    values = column.dropna()
    is_key = values.is_unique and values.min() >= 100_000
    return bool(
        (values % 1 == 0).all()
        and (is_key or (_CODE_NAME.fullmatch(name) and values.median() >= 1000))
    )


def usable_rows(column: pd.Series) -> np.ndarray:
    return (
        column.notna() & ~np.isinf(column) if column.dtype.kind == "f" else column.notna()
    ).to_numpy()


def varies(present: pd.Series) -> bool:
    return len(present) > 1 and bool(present.min() < present.max())


def named_as_label(name: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(name) or _ID_NAME.fullmatch(name))


def labels_rows(frame: pd.DataFrame, name: str) -> bool:
    """Whole numbers named like an identifier, or a count of the rows from 0 or 1."""
    values = frame[name].dropna().to_numpy(float)
    if not len(values) or (values != np.round(values)).any():
        return False
    if _ID_NAME.fullmatch(name):
        return True
    if _COUNTER_NAME.fullmatch(name):
        return len(np.unique(values)) == len(values)
    if len(values) < 3 or values[0] not in (0, 1):
        return False
    # Excluded rows leave the same gaps in a counter as in the index.
    offsets = values - frame.index[frame[name].notna()].to_numpy()
    return bool(np.array_equal(values[1:], values[:-1] + 1) or (offsets == offsets[0]).all())
