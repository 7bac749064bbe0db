"""Words that label a row of totals or of other statistics."""

import re

from .cells import narrow

# Also run by Arrow, so only syntax that RE2 shares with Python.
TOTAL = (
    r"(?:sub|grand)?[- ]?total(?:s|e|es|t)?|totaal|totaux|sums?|summe|somme|suma|summa|soma"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|zwischensumme|razem|celkem|toplam|yhteensä|итого|всего"
    r"|合计|总计|小计|合計|総計|小計|總計|합계|총계"
)
_WORDS = {
    "total": TOTAL + r"|all|overall|combined|σ|∑",
    "average": r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|media|média|promedio"
    r"|gemiddelde|среднее|平均值?|평균",
    "median": r"median",
    "minimum": r"min|minimum|lowest",
    "maximum": r"max|maximum|highest",
    "spread": r"sd|s\.d|st\.? ?dev|std\.?(?: ?dev)?|standard (?:deviation|error)|sem?|var|variance",
    "count": r"count|n",
}
_EXACT = {kind: re.compile(rf"(?:{words})[.:]?", re.IGNORECASE) for kind, words in _WORDS.items()}
_PHRASE = {
    kind: re.compile(rf"(?:{_WORDS[kind]})[ :(].*|.* (?:{_WORDS[kind]}):?", re.IGNORECASE)
    for kind in ("average", "total")
}


def summary_kind(text: str, in_phrase: bool = False) -> str | None:
    """The statistic that a label names. `in_phrase` also takes `Total sales` and `Class mean`."""
    text = narrow(text).strip("*= ")
    patterns = [*_EXACT.items(), *(_PHRASE.items() if in_phrase else ())]
    return next((kind for kind, words in patterns if words.fullmatch(text[:100])), None)
