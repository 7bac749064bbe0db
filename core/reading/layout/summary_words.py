"""Words that label a row of totals or of other statistics."""

import re

from ...spelling import narrow

SUBTOTAL = "it is a subtotal, not an observation"

# These two are also run by Arrow, so only syntax that RE2 shares with Python.
TOTAL = (
    r"(?:sub|grand)?[- ]?total(?:s|e|es|t)?|tot|totaal|totaux|sums?|summe|somme|suma|summa|soma"
    r"|gesamt(?:summe|wert)?|(?:gesamt|teil)?ergebnis|insgesamt|zwischensumme|razem|celkem|toplam"
    r"|yhteensä|итого|всего|合计|总计|小计|合計|総計|小計|總計|합계|총계"
)
AVERAGE = (
    r"means?|averages?|avg|ave|mittel(?:wert)?|durchschnitt|ø|⌀|moyenne|moy|media|média|promedio"
    r"|gemiddelde|medel(?:värde)?|(?:gjennom|genom)?snitt|średnia|среднее|平均值?|평균"
)
_WORDS = {
    "total": TOTAL + r"|all|overall|combined|summary|σ|∑",
    "average": AVERAGE,
    "median": r"median",
    "minimum": r"min|minimum|lowest",
    "maximum": r"max|maximum|highest",
    "standard deviation": r"sd|s\.d|st\.? ?dev|std\.?(?: ?dev)?|standard deviation",
    "count": r"count|n",
    "standard error": r"sem?|s\.e|(?:std\.?|standard) error",
    "variance": r"var|variance",
    "range": r"range",
    "other": r"mode|q[13]|(?:\w+ )?quartile(?: [13])?|iqr|cv ?\(?%?\)?|coefficient of variation"
    r"|slope|intercept|correlation|r\^?2|r²|r[- ]squared",
}
_EXACT = {kind: re.compile(rf"(?:{words})[.:]?", re.IGNORECASE) for kind, words in _WORDS.items()}
_PHRASE = {
    kind: re.compile(rf"(?:{_WORDS[kind]})\.?[ :(/].*|.* (?:{_WORDS[kind]})[.:]?", re.IGNORECASE)
    for kind in ("total", "average")
}
_ALSO_A_NAME = re.compile(r"(?i)[a-z]\w?|min|max|var|sem|std|all|tot|ave|moy|media|mode|range|ø")
_OF_A_PART = re.compile(rf"(?i)(?:sub|zwischen|teil|小).*|(?!grand|overall|\w+ly ).+ (?:{TOTAL}):?")


def summary_kind(text: str, in_phrase: bool = False) -> str | None:
    """Return the statistic that a label names. With `in_phrase`, `Class mean` names one too."""
    text = narrow(text).strip("*= ")
    patterns = [*_EXACT.items(), *(_PHRASE.items() if in_phrase else ())]
    return next((kind for kind, words in patterns if words.fullmatch(text[:100])), None)


def is_firm(text: str) -> bool:
    """Return whether a label can only be a statistic. Max is also a person, and SE a country."""
    return bool(summary_kind(text)) and not _ALSO_A_NAME.fullmatch(narrow(text))


def ends_like_a_name(text: str) -> bool:
    """Return whether a phrase ends in a word that need be no statistic, as Park Ave does."""
    *others, last = narrow(text).split() or [""]
    return bool(others and _ALSO_A_NAME.fullmatch(last))


def is_emphatic(text: str) -> bool:
    """Return whether a label is unmistakably a summary, as `Grand total` and `Mean:` are."""
    return bool(summary_kind(text) and re.fullmatch(r"(?i)(grand|sub).*|.*:", narrow(text)))


def names_a_part(text: str) -> bool:
    """Return whether a label totals only some rows, as `Subtotal` and `North Total` do."""
    return bool(_OF_A_PART.fullmatch(narrow(text)))


def is_the(kind: str) -> str:
    """Return the reason for leaving out a row that is this statistic."""
    return f"it is the {'sum' if kind == 'total' else kind} of the other rows, not an observation"
