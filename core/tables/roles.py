"""What a column of numbers is for, told from its name and its own values alone."""

import re
from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

Role = Literal["measure", "setting", "code", "identifier", "error bar"]

_COUNTER_NAME = re.compile(r"(?i)row( ?(label|number|names?))?|unnamed: \d+|index|obs|#|n[or°º]\.?")
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|.*[\W_](no\.?|#))|.*[a-z](Id|ID)")
_ADDRESS_NAME = re.compile(r"(?i)(.*[\W_])?(zip|post(al)?|fips|(tele)?phone)([\W_]?(code|number))?")
_KEY_NAME = re.compile(r"(?i).*(id|code|key|number|num|no|ref)\.?")

# These are matched against `_words(name)`.
_WHO = re.compile(
    r"(subject|subj|participant|patient|person|respondent|student|case|serial|specimen|sample)"
    r"( (number|num|nr))?"
)
_GROUPING = re.compile(
    r"(?!.*\b(per|by|of|in)\b)(.* )?(code|origin|region|group|grp|type|class|subclass|category"
    r"|sex|gender|race|ethnicity|species|site|block|batch|cluster|state|country|district|school"
    r"|store|team|brand|variety|colou?r|zone|plot|replicate|rep|fold|department|occupation)"
)
_UNIT = re.compile(
    r"(subject|subj|participant|patient|person|individual|respondent|student|pupil|family|household"
    r"|couple|pair|animal|mouse|rat|chick|cow|litter|cage|herd|tank|plant|tree|plot|block|batch"
    r"|farm|site|station|lab|school|classroom|teacher|hospital|clinic|ward|doctor|centre|center"
    r"|firm|company|store|shop|branch|customer|user|player|team|rater|village|town|county|district"
    r"|province|state|country|cluster)( ?(id|code|name|number|num|nr|no))?"
)
_WHEN = re.compile(r".*\b(time|t|hour|minute|age|period|wave|visit|trial|round|step)\b.*")
_AMOUNT = re.compile(
    r".*\b(score|rating|stars|grade|mark|satisfaction|quality|count|number|num|total|[a-z]{3,}s)\b.*"
)
_SET_BEFOREHAND = re.compile(r"x( \d+)?|year|yr|quarter|month|week|day|weekday|date|dose")
_YEAR = re.compile(r".*\b(year|yr)\b.*")
_DEVIATION = re.compile(
    r"\b([xy]?(sd|se|err|errors?|sigma)|sem|s [de]|std|st ?dev|std ?(dev|err)|standard dev(iation)?"
    r"|unc|uncert|uncertainty|uncertainties|errorbars?|moe|ci|rmse|(d|δ|delta|u) ?[xy])\b|[σ±]"
)
_SPREAD_WORDS = re.compile(
    r"\b(sd|se|sem|s [de]|std|st ?dev|stddev|stderr|standard|dev|deviation|err|errors?|errorbars?"
    r"|bars?|sigma|unc|uncert|uncertainty|uncertainties|of|in|on|abs|absolute|percent|pct"
    r"|y(sd|se|err|error|sigma)|(d|δ|delta|u) ?y)\b|[σ±]"
)
_NO_DEVIATION = re.compile(r"\b(ci|moe|rmse|rel|relative)\b")  # not one σ in the target's units
_PERCENT = re.compile(r"(?i)%|percent|(?<![a-z])pct(?![a-z])")
_IN_BRACKETS = re.compile(r"(?: \(|\[)([^)\]]+)[)\]]\W*$")
_VARIANCE = re.compile(r"\b(variance|var(?! (\d|[a-w]$))|mse)\b")
_SQUARED = re.compile(r"(?i)²|(\^|\*\*) ?2|(?<![a-z])(sq|squared)(?![a-z])|sigma2")
_INVERSE = re.compile(r"(?i)^\W*1 ?/|\^ ?\(?[-−]|(?<![a-z])(inv|inverse|precision)(?![a-z])")
_SELENIUM_OR_CURIES = re.compile(r"\bSe\b|Ci\b")
_NO_SPREAD = re.compile(r"\b(rate|count)\b|^(w|wt|weights?) (by|from)\b")
_LIMIT = re.compile(r"(lower|upper|lwr|upr)( (limit|bound|\d+))?|[lu]cl|conf (low|high)")
_TRIALS = re.compile(
    r"n|(n |no |num |number )?(of )?(trials|attempts|total|tested|at risk|exposed|sample size)"
)
_MOST_CODES = 9


def role_of(frame: pd.DataFrame, name: str) -> Role:
    """Return the part that a column of numbers plays.

    A setting, such as a year or a dose, can explain a measure but is not itself explained.
    """
    values, words = frame[name].dropna().to_numpy(float), _words(name)
    values = values[np.isfinite(values)]
    if not len(values):
        return "measure"
    if _is_error_bar(name, values) or _follows_as_its_bar(frame, name):
        return "error bar"
    if (values % 1 != 0).any():
        return "setting" if _SET_BEFOREHAND.fullmatch(words) else "measure"
    if labels_rows(frame, name) or _WHO.fullmatch(words) or _is_key(name, values):
        return "identifier"
    levels, sizes = np.unique(values, return_counts=True)
    if words.endswith("code") or (_GROUPING.fullmatch(words) and _could_be_codes(levels, sizes)):
        return "code" if len(levels) > 2 else "setting"  # two codes have a slope that makes sense
    if len(levels) > _MOST_CODES and _numbers_blocks(values, levels):
        return "code"
    is_year = _YEAR.fullmatch(words) and levels[0] >= 1000 and levels[-1] <= 2200
    is_planned = _is_planned(values, levels, sizes) and not _AMOUNT.fullmatch(words)
    return "setting" if is_year or is_planned or _SET_BEFOREHAND.fullmatch(words) else "measure"


def weight_power_for(name: str) -> float:
    """Return the power that makes a column of this name a weight, which is 1 over a variance."""
    words = _words(name)
    if _INVERSE.search(name) or _SELENIUM_OR_CURIES.search(name) or _NO_SPREAD.search(words):
        return 1.0
    if _VARIANCE.search(words):
        return -1.0
    if _DEVIATION.search(words):
        without_unit = re.sub(r"[(\[].*", "", name)
        return -1.0 if _SQUARED.search(without_unit) else -2.0
    return 1.0


def error_bars_of(frame: pd.DataFrame, target: str, but: Collection[str] = ()) -> str | None:
    """Return the column that holds the target's uncertainty, if just one clearly does.

    It is named after the target, or is named as a spread and nothing more, and comes next.
    """
    names = [name for name, column in frame.items() if column.dtype.kind in "fiu"]
    if target not in names:
        return None
    following, own = names[names.index(target) + 1 :][:1], {*_bare_words(target).split()}
    found = []
    for name in names:
        if name == target or name in but or _NO_DEVIATION.search(_words(name)):
            continue
        rest = {*_SPREAD_WORDS.sub(" ", _bare_words(name)).split()}
        is_its = rest == own or (rest <= {"y"} and [name] == following)
        is_named = is_its and weight_power_for(name) == -2
        if is_named or ([name] == following and _follows_as_its_bar(frame, name)):
            found.append(name)
    found = [name for name in found if _could_be_bars_of(frame, target, name)]
    return found[0] if len(found) == 1 else None


def named_as_percentage(name: str) -> bool:
    return bool(_PERCENT.search(name))


def _could_be_bars_of(frame: pd.DataFrame, target: str, name: str) -> bool:
    """Return whether every reading has a bar, in the target's unit or as a percentage of it."""
    units = {unit for each in (target, name) for unit in _IN_BRACKETS.findall(each)[:1]}
    is_alike = len(units) < 2 or named_as_percentage(name)
    bars = frame[name][frame[target].notna()].to_numpy(float, na_value=np.nan)
    is_spread = _is_error_bar(name, bars) or _follows_as_its_bar(frame, name)
    return bool(is_alike and is_spread and (bars > 0).all())


def _follows_as_its_bar(frame: pd.DataFrame, name: str) -> bool:
    """Return whether the column is a small dV, ΔV or u(V) that comes straight after V."""
    at = [*frame].index(name)
    owner, column = frame.iloc[:, at - 1], frame[name]
    prefixed = rf"[dδΔ∆u][_ ]?\(?{re.escape(_bare(str(owner.name)))}\)?( ?[(\[/].*)?"
    if not (at and owner.dtype.kind in "fiu" and re.fullmatch(prefixed, name)):
        return False
    return bool(column.min() >= 0 and column.max() < (owner.max() - owner.min()) / 4)


def _bare(name: str) -> str:
    """Return the name without any unit after it."""
    return re.sub(r"\s*(\s\(.*\)|\[.*\])", "", name)


def _bare_words(name: str) -> str:
    return _words(_bare(name))


def named_as_label(name: str) -> bool:
    return bool(_COUNTER_NAME.fullmatch(name) or _ID_NAME.fullmatch(name))


def named_as_trials(name: str) -> bool:
    """Return whether a column's name says that it holds how many tries each row had."""
    return bool(_TRIALS.fullmatch(_words(name)))


def named_as_group(name: str) -> bool:
    """Return whether a name is that of something which has rows of its own, such as a school."""
    return bool(_UNIT.fullmatch(_words(name)) or _ID_NAME.fullmatch(name))


def holds_labels(frame: pd.DataFrame, name: str) -> bool:
    """Return whether a column's numbers only name things, as identifiers and codes do."""
    if not _are_whole(frame[name]):
        return False
    return named_as_group(name) or role_of(frame, name) in ("identifier", "code")


def numbers_groups(frame: pd.DataFrame, name: str) -> bool:
    """Return whether a column counts off groups from 0 or 1, of one size or in one run each."""
    column, words = frame[name], _words(name)
    is_quantity = any(each.fullmatch(words) for each in (_AMOUNT, _SET_BEFOREHAND, _YEAR, _WHEN))
    if is_quantity or not _are_whole(column) or column.min() not in (0, 1):
        return False
    values = column.dropna().to_numpy(float)
    levels, sizes = np.unique(values, return_counts=True)
    is_counted_off = len(levels) > _MOST_CODES and levels[-1] - levels[0] + 1 == len(levels)
    runs = np.count_nonzero(np.diff(values)) + 1
    return bool(is_counted_off and (runs == len(levels) or sizes.min() == sizes.max()))


def _are_whole(column: pd.Series) -> bool:
    """Return whether every number is whole. The first few rule out most measurements at once."""
    parts = (part.to_numpy(float, na_value=np.nan) for part in (column.iloc[:50], column))
    return not any((part > np.floor(part)).any() for part in parts) and bool(column.notna().any())


def labels_rows(frame: pd.DataFrame, name: str) -> bool:
    """Return whether a column holds whole numbers named as identifiers, or counts the rows."""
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


def _words(name: str) -> str:
    """Return the name as words in lower case, so that `stdErr_2` gives `std err 2`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("+/-", "±")
    return " ".join(re.findall(r"[^\W\d_]+|\d+|±", parted.lower()))


def _is_error_bar(name: str, values: np.ndarray) -> bool:
    """Return whether a column is a spread or an interval's limit, and not a count of mistakes."""
    words = _words(name)
    is_counted = np.isin(values, (0, 1)).all() or ("errors" in words and (values % 1 == 0).all())
    is_spread = weight_power_for(name) < 0 and values.min() >= 0 and not is_counted
    return bool(is_spread or _LIMIT.fullmatch(words))


def _is_key(name: str, values: np.ndarray) -> bool:
    """Return whether these are postcodes, or long unique numbers under a name such as PID."""
    if _ADDRESS_NAME.fullmatch(name) and np.median(values) >= 1000:
        return True
    is_named = _ADDRESS_NAME.fullmatch(name) or _KEY_NAME.fullmatch(name)
    return bool(is_named and values.min() >= 100_000 and len(np.unique(values)) == len(values))


def _could_be_codes(levels: np.ndarray, sizes: np.ndarray) -> bool:
    return len(levels) <= _MOST_CODES or 2 * len(levels) <= sizes.sum()


def _numbers_blocks(values: np.ndarray, levels: np.ndarray) -> bool:
    """Return whether 1, 2, 3… each mark one run of rows, as the animals of an experiment do."""
    is_numbered = levels[0] == 1 and levels[-1] == len(levels)
    runs = np.count_nonzero(np.diff(values)) + 1
    return bool(is_numbered and runs == len(levels) and len(values) >= 3 * len(levels))


def _is_planned(values: np.ndarray, levels: np.ndarray, sizes: np.ndarray) -> bool:
    """Return whether the values recur as an experiment's settings do.

    They are then 1, 2, 3…, or come equally often, or follow a schedule that starts over.
    """
    is_sparse = len(values) < 3 * len(levels) or (len(levels) > _MOST_CODES and sizes.min() < 2)
    if is_sparse or len(levels) <= 2:  # two values are as likely to be a yes or no
        return False
    if levels[0] == 1 and levels[-1] == len(levels):
        return True
    steps = np.diff(values)
    restarts = values[1:][steps <= 0]
    is_schedule = len(restarts) > 1 and (restarts == levels[0]).all()
    return bool(is_schedule or sizes.min() == sizes.max())
