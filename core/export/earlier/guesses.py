"""The models that earlier releases began with. Work that named no columns was saved with these."""

import math
import re

import numpy as np
import pandas as pd

from ...limits import MAX_DESIGN_CELLS, MAX_TERMS
from ...tables import (
    column_kind,
    labels_rows,
    named_as_label,
    open_questions,
    read_numeral,
    usable_rows,
    varies,
)

Columns = tuple[str, list[str]]  # the target and the features

_CODE_NAME = re.compile(r"(?i)(.*[\W_])?(zip|post(al)?|fips|(tele)?phone)([\W_]?(code|number))?")
_KEY_NAME = re.compile(r"(?i).*(id|code|key|number|num|no|ref)\.?")
_COUNT_NAME = re.compile(r"(?i)(.*[\W_])?(counts?|freq(uency)?|n|num(ber)?|cases|tally)([\W_].*)?")


def start_of_version_1(frame: pd.DataFrame) -> Columns | None:
    """Return the last measured column, and every other one while half the rows remain."""
    numeric = [name for name, column in frame.items() if column_kind(column) == "number"]
    dated = [name for name, column in frame.items() if column_kind(column) == "date"]
    usable = {name: usable_rows(frame[name]) for name in (*numeric, *dated)}
    varied = [name for name in usable if varies(frame[name][usable[name]])]
    labels = [name for name in numeric if labels_rows(frame, name)]
    others = [name for name in numeric if name not in labels]
    measures = [name for name in others if name in varied]
    most = max((usable[name].sum() for name in measures), default=0)
    if not numeric:
        return None
    filled = [name for name in measures if 2 * usable[name].sum() >= most]
    target = (filled or others or numeric)[-1]
    counters = [name for name in labels if name in varied and not named_as_label(name)]
    room = min(MAX_TERMS, MAX_DESIGN_CELLS // len(frame)) - 1
    for offered in (measures, [name for name in dated if name in varied][:1], counters[:1]):
        rows, chosen = usable[target], list[str]()
        for name in sorted(offered, key=lambda name: -usable[name].sum()):
            needed = max(usable[target].sum() / 2, len(chosen) + 3 if chosen else 2)
            if name != target and (rows & usable[name]).sum() >= needed and len(chosen) < room:
                rows, chosen = rows & usable[name], [*chosen, name]
        if chosen:
            return target, [name for name in offered if name in chosen]
    return target, []


def start_of_version_2(frame: pd.DataFrame) -> Columns | None:
    """Return the last measured column, and up to five others that go best with it."""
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
    targets = targets or numeric or list(asked)
    if not targets:
        return None
    target = targets[-1]
    rows = usable[target] if target in usable else frame[target].notna().to_numpy()
    measures = [name for name in measures if name != target]
    full = _full(measures, usable, rows)
    features = _telling(frame, target, full, rows)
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
        features = [name for name in _choices(frame, kinds, 8) if name != target][-1:]
    return target, features


def _full(names: list[str], usable: dict[str, np.ndarray], rows: np.ndarray) -> list[str]:
    """Return the columns whose gaps cost about a tenth of the rows at most, or else the fullest."""
    total = rows.sum()
    costs = {name: np.count_nonzero(rows & ~usable[name]) for name in names}
    cheap = [name for name in names if costs[name] <= max(total / 10, min(total / 5, 3))]
    possible = [name for name in names if total - costs[name] > 1]
    return cheap or sorted(possible, key=lambda name: costs[name])[:1]


def _telling(frame: pd.DataFrame, target: str, names: list[str], rows: np.ndarray) -> list[str]:
    """Return up to five features. Of more, the best is added for as long as it beats chance."""
    room = max(min(5, int(rows.sum()) - 2), 1)
    if len(names) <= room or column_kind(frame[target]) != "number":
        return names[:room]
    some = np.flatnonzero(rows)
    some = np.random.default_rng(0).permutation(some)[:3000]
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
    """Return the categories that have from 2 to `most` levels, and whose levels repeat."""
    asked, most = open_questions(frame), min(most, len(frame) // 2)
    names = (name for name in kinds if kinds[name] == "category" and name not in asked)
    return [name for name in names if 1 < frame[name].nunique() <= most]


def _looks_measured(texts: pd.Series) -> bool:
    """Return whether a column that is still text, as it awaits an answer, holds measurements."""
    some = texts.dropna().head(50).astype(str)
    return bool(some.map(read_numeral).notna().any() and not some.str.match(r"0\d").any())


def _is_code(column: pd.Series) -> bool:
    """Return whether these are postcodes, or long unique numbers under a name such as PID."""
    name = str(column.name)
    if not (_CODE_NAME.fullmatch(name) or _KEY_NAME.fullmatch(name)):
        return False
    values = column.dropna()
    is_key = values.is_unique and values.min() >= 100_000
    return bool(
        (values % 1 == 0).all()
        and (is_key or (_CODE_NAME.fullmatch(name) and values.median() >= 1000))
    )


def tally_of_version_2(frame: pd.DataFrame) -> tuple[str, bool] | None:
    """Return the column that was taken for frequencies, and whether it is named like them."""
    if not 2 < frame.shape[1] <= 9 or not 3 < len(frame) <= 20_000:
        return None
    sizes, found = frame.nunique(), []
    labels = [name for name in frame if sizes[name] == len(frame) and _only_names_rows(frame[name])]
    for name, column in frame.items():
        others = [other for other in frame if other not in (name, *labels) and sizes[other] > 1]
        combinations = math.prod(float(sizes[other]) for other in others)
        is_crossed = len(others) > 1 and 2 * len(frame) > combinations
        is_whole = column_kind(column) == "number" and _are_counts(column).all()
        if is_crossed and is_whole and sizes[name] > 2 and not frame.duplicated(others).any():
            outcomes = tuple(other for other in others if sizes[other] == 2)
            is_named = bool(_COUNT_NAME.fullmatch(str(name)))
            if is_named or outcomes:
                found.append((name, is_named))
    return max(reversed(found), key=lambda tally: tally[1], default=None)


def _only_names_rows(column: pd.Series) -> bool:
    kind = column_kind(column)
    return kind == "category" or (kind == "number" and bool((column.diff()[1:] == 1).all()))


def _are_counts(column: pd.Series) -> np.ndarray:
    values = column.to_numpy(float, na_value=np.nan)
    return np.isfinite(values) & (values >= 0) & (values == np.floor(values))
