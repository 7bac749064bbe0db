"""Settle whether 1,234 is a thousand and more or a little over one."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ...spelling import narrow
from ...tables import CURRENCY, read_numeral

_EITHER_WAY = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*$"


@dataclass(frozen=True)
class Evidence:
    """The evidence is what one column's cells say about its decimal mark."""

    proofs: Counter[str]  # how many cells can be read with only this mark
    doubt: str | None  # a cell that can be read with either
    has_hundreds: bool  # 988 beside 1,326 suggests thousands
    has_dollars: bool  # or pounds, which are written with a decimal point
    is_money: bool

    @property
    def is_dotted_money(self) -> bool:
        """Return whether these are prices like 1.200 €, which seldom have three decimals."""
        unusual = self.is_money and (self.has_hundreds or not self.has_dollars)
        return unusual and "." in (self.doubt or "")


def gather_evidence(cells: pa.ChunkedArray, sample: list[str]) -> Evidence:
    """Return the evidence in the sample if that proves a mark, or else in the whole column."""
    evidence = _evidence_in(sample)
    if evidence.proofs or len(cells) <= len(sample):
        return evidence
    marked = pa.chunked_array(map(_with_marks, cells.chunks), pa.string())
    doubtful = pc.match_substring_regex(marked, _EITHER_WAY)
    telling = [*marked.filter(pc.invert(doubtful))[:200], *marked.filter(doubtful)[:200]]
    return _evidence_in(sample + [cell.as_py() for cell in telling])


def _with_marks(chunk: pa.Array) -> pa.Array:
    letters = bytes(chunk.buffers()[2] or b"")  # one glance clears a chunk of whole numbers
    if b"." not in letters and b"," not in letters:
        return chunk[:0]
    return chunk.filter(pc.match_substring_regex(chunk, "[.,]"))


def _evidence_in(texts: list[str]) -> Evidence:
    numerals = {text: numeral for text in texts if (numeral := read_numeral(text))}
    return Evidence(
        Counter(numeral.only_mark for numeral in numerals.values() if numeral.only_mark),
        next((narrow(text) for text, numeral in numerals.items() if numeral.is_ambiguous), None),
        any(100 <= abs(n.point) < 1000 and n.point == n.comma for n in numerals.values()),
        any(numeral.unit in ("$", "£", "¥", "₹") for numeral in numerals.values()),
        any(CURRENCY.fullmatch(numeral.unit) for numeral in numerals.values()),
    )


def settle_marks(
    columns: dict[str, Evidence], separator: str | None, chosen: str | None
) -> dict[str, str | None]:
    """Return each column's decimal mark, or None for one that has to be asked about.

    It is the user's, the column's own, the file's or the customary one.
    """
    own = {name: _commonest(evidence.proofs) for name, evidence in columns.items()}
    proved = set(filter(None, own.values()))
    if chosen:
        # In a file that uses both marks, the choice is about the columns in doubt.
        sure = {name: own[name] for name in own if len(proved) > 1 and not columns[name].doubt}
        return {name: sure.get(name) or chosen for name in columns}
    doubts = [evidence for name, evidence in columns.items() if evidence.doubt and not own[name]]
    hinted = proved or {mark for evidence in doubts if (mark := _hint(evidence, separator))}
    shared = next(iter(hinted)) if len(hinted) == 1 else None
    marks = {}
    for name, evidence in columns.items():
        custom = _custom(evidence, separator) if evidence.doubt else "."
        # A comma-separated 1.234 needs no help, whatever a quoted 1,2 elsewhere suggests.
        firm = custom if separator == "," and proved != {","} else None
        if "," in proved and separator == "," and "," in (evidence.doubt or ""):
            firm = custom = None  # this file does quote decimal commas
        if evidence.is_dotted_money and evidence.has_hundreds:
            marks[name] = own[name] or (None if evidence.has_dollars and shared != "," else ",")
        else:
            marks[name] = own[name] or firm or shared or custom
    return marks


def _commonest(proofs: Counter[str]) -> str | None:
    return proofs.most_common(1)[0][0] if proofs else None


def _hint(evidence: Evidence, separator: str | None) -> str | None:
    """Return the mark that a column in doubt suggests for the whole file, if any."""
    has_comma = "," in (evidence.doubt or "")
    if evidence.has_dollars or (has_comma and evidence.has_hundreds):
        return "."
    return "," if evidence.has_hundreds and separator == ";" else None


def _custom(evidence: Evidence, separator: str | None) -> str | None:
    """Return the decimal mark that is customary for a column in doubt, if one is.

    Semicolons go with decimal commas, and commas between columns with decimal points.
    """
    if "," in (evidence.doubt or ""):
        return {";": ",", ",": "."}.get(separator or "")
    if evidence.is_dotted_money:
        return None
    if separator == ";" or (evidence.has_hundreds and separator in ("\t", None)):
        return None
    return "."
