"""One cell's text: whether it stands for a missing value, and how it is quoted."""

import re

from ..spelling import narrow, tidy

# Ends the text of a number that a workbook stored as a number, so that no decimal mark applies.
# It is invisible, so `tidy` removes it.
STORED_NUMBER = "\u2060"

_ERROR_CODE = re.compile(r"#(N/A|NV|N/D|[¡¿]?[A-Z][A-Z/0_]+[!?]|GETTING_DATA|#{2,})|Err:\d{3}")

# Unless the user says otherwise these name no category, though NA may: see categories.py.
MISSING_LABELS = frozenset(
    {"", "?", ".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "\\N", "<NA>", "NaT"}
    | {"NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NULL", "null"}
)
# Among numbers and dates, more words can only mean that there is no value.
_MISSING_VALUES = frozenset(
    {label.casefold() for label in MISSING_LABELS}
    | {"missing", "unknown", "blank", "(blank)", "no data", "not available"}
    | {"n.a", "nd", "n.d.", "n/d", "k.a.", "-nan", "??", "???", "*", ":", "_", "/", "none", "nil"}
)
# Words that people type in place of a measurement. They are reported, but never taken for names.
_EXCUSES = re.compile(
    r"(?i)abs(ent)?|sick|ill|away|excused|exempt|lost|broken|faulty|failed|spoil(t|ed)|spil(t|led)"
    r"|dead|died|closed|cancell?ed|withdr[ae]wn?|refused|skipped|pending|void|invalid|tb[acd]"
    r"|dn[fs]|(not|no|did not) .+"
)


def is_error_code(text: str) -> bool:
    """Return whether the text is a spreadsheet's error, such as #DIV/0!."""
    return bool(_ERROR_CODE.fullmatch(text))


def is_missing_value(text: str) -> bool:
    """Return whether the text means “no value” in a column of numbers or dates."""
    text = narrow(text)
    return text.casefold() in _MISSING_VALUES or is_error_code(text)


def explains_gap(text: str) -> bool:
    """Return whether the text gives a reason for a missing value, as “absent” does."""
    return bool(_EXCUSES.fullmatch(narrow(text)))


def quoted(text: str, most: int = 40) -> str:
    text = tidy(text)
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
