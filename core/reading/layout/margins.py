"""Rows below the header that are not data: units, rules, remarks and broken lines."""

import re

import numpy as np
import pyarrow.compute as pc

from ...spelling import narrow
from ...tables import explains_gap
from ..grid import Grid, extent, is_blank, pick
from .header import RULE, Top, cell_kind
from .shifted import shifted_rows
from .summary_words import summary_kind

_FOOTNOTE = re.compile(
    r"(?i)(\w+ )?(sources?|notes?|quelle|fuente|footnotes?|key|legend) ?\d*:.*|[*†‡©].+|# .*|```"
    r"|(generated|exported|downloaded|printed|last updated)( on| by| from| at|:).*"
    r"|\(\d+ rows?( affected)?\)"
)
_MOST_FOOTNOTES = 100


def margin_rows(grid: Grid, top: Top, header: int | None, start: int, width: int) -> dict[int, str]:
    """Return the reason for leaving out each row that is not data, by position."""
    reasons = shifted_rows(grid, start, width) | _broken_rows(grid, start, width)
    reasons |= _footnotes(grid, top, start)
    if header is not None:
        reasons |= _under_header(top, header) | _repeated_headers(grid, header)
    return reasons


def _under_header(top: Top, header: int) -> dict[int, str]:
    reasons = {}
    for row in range(header + 1, min(header + 4, len(top.rows))):
        if any(cells[0].startswith('{"ImportId"') for cells in top.rows[row : header + 3]):
            reasons[row] = "it describes the questions of a Qualtrics survey"
        elif top.is_rule(row) and "-" not in top.filled(row):
            reasons[row] = "it is a ruled line"
        elif _holds_units(top, row, header):
            reasons[row] = "it holds units or descriptions, not values"
        else:
            break
    return reasons


def _holds_units(top: Top, row: int, header: int) -> bool:
    if top.is_units(row) and (top.misfits(row) or row == header + 1):
        return True
    if any(map(explains_gap, top.filled(row))):
        return False
    # Words over every column of values, and no label to make it somebody's row.
    return not top.fits(row) and top.misfits(row) == len(top.values) == len(top.filled(row)) > 1


def _repeated_headers(grid: Grid, header: int) -> dict[int, str]:
    names = grid.row(header)
    same = np.arange(len(grid)) > header
    for column, name in zip(grid.columns, names, strict=True):
        if name and same.any():
            same &= np.asarray(pc.equal(column, name).fill_null(False), bool)
    return dict.fromkeys(map(int, np.flatnonzero(same)), "it repeats the column names")


def _broken_rows(grid: Grid, start: int, width: int) -> dict[int, str]:
    """Return the reason for leaving out each line whose cells cannot be matched to the columns."""
    reasons = {}
    reach = np.zeros(len(grid), np.int32)
    if grid.separator == " " or len(grid.columns) > width:
        for index in range(0 if grid.separator == " " else width, len(grid.columns)):
            reach[~is_blank(grid.columns[index])] = index + 1
    for row in np.flatnonzero(reach > width):
        reasons[int(row)] = f"it has more cells than the {width:,} columns"
    if grid.separator == " ":
        for row in np.flatnonzero(reach < width):
            reasons[int(row)] = "it has too few cells, and spaces do not show which is missing"
    lone = np.flatnonzero(grid.lengths == 1) if width > 1 else np.array([], int)
    for row, text in zip(lone, pick(grid.columns[0], lone).to_pylist(), strict=True):
        if cell_kind(text or "") == "text":
            reasons[int(row)] = "it is a remark, not data"
    return {row: why for row, why in reasons.items() if row >= start}


def _footnotes(grid: Grid, top: Top, start: int) -> dict[int, str]:
    """Return the notes below the data, found by walking up from the end past any totals."""
    first = max(start + 1, len(grid) - _MOST_FOOTNOTES)
    reasons: dict[int, str] = {}
    unsure = []
    for row in range(len(grid) - 1, first - 1, -1):
        cells = [narrow(cell) for cell in grid.row(row)]
        filled = [cell for cell in cells if cell] or [""]
        has_values = any(cell_kind(cells[at]) == kind for at, kind in top.values.items())
        is_summary = has_values and bool(summary_kind(filled[0], in_phrase=True))
        if _is_footnote(cells, filled, has_values, top):
            unsure.append(row)
            reasons |= dict.fromkeys(unsure, "it is a note below the data")
        elif not top.values and _repeats_an_answer(cells, top):
            break
        elif not is_summary and _is_wordy(cells, filled[0], has_values, top):
            unsure.append(row)  # a row with gaps or a slip, unless a gap or a total is above it
        elif not is_summary:
            break
        if grid.follows_gap(row) or is_summary:
            reasons |= dict.fromkeys(unsure, "it is a note below the data")
    return reasons


def _repeats_an_answer(cells: list[str], top: Top) -> bool:
    """Return whether a cell recurs in its column, which tells data from a note among words."""
    columns = zip(cells, zip(*top.rows, strict=True), strict=True)
    return any(cell and [*map(narrow, column)].count(cell) > 1 for cell, column in columns)


def _is_wordy(cells: list[str], first: str, has_values: bool, top: Top) -> bool:
    return cell_kind(first) == "text" and (not has_values or cells.index(first) in top.values)


def _is_footnote(cells: list[str], filled: list[str], has_values: bool, top: Top) -> bool:
    if RULE.fullmatch("".join(filled)) and "-" not in filled:
        return True
    if has_values:  # `Source: ONS, 2020` splits at its comma
        return ":" in filled[0] and bool(_FOOTNOTE.fullmatch(filled[0]))
    if _FOOTNOTE.fullmatch(filled[0]):
        return True
    lone_text = len(cells) > 1 and len(filled) == 1 and cell_kind(filled[0]) == "text"
    return lone_text and (extent(cells) - 1 in top.values or len(filled[0].split()) > 4)
