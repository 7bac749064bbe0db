"""Summary rows that only arithmetic can find: their labels are blank, or unknown here."""

from collections.abc import Collection

import numpy as np

from .agreement import Agreement
from .body import BEYOND_CHANCE, SOME, STRONG, Body
from .summary_words import is_the

_NEARBY = 200
_LONGEST_GROUP = 4096


def unlabelled_ends(body: Body, aside: set[int]) -> dict[int, str]:
    """Return reasons for rows at either end that sum the others, or a last that averages them."""
    reasons = {}
    for row in (*body.foot, 0):
        is_last = row > 0 and aside.issuperset(range(row + 1, len(body)))
        is_apart = is_last and _is_apart(body, row, aside)
        if row in aside or not (is_apart or towers(body, row, 1)):
            continue
        found, count = _beside_the_rest(body, row, aside)
        is_plain = is_apart and count > 2 and found.is_full and (found.sums or found.hits > 1)
        needed = BEYOND_CHANCE if is_last else BEYOND_CHANCE + 1
        if is_plain:
            needed = 2
        if found.surprise < needed or not (is_plain or (found.sums and count > 4)):
            continue
        # In 1, 1, 2, 4, 8 the next row is a sum as well.
        neighbour = row - 1 if row else 1
        if is_plain or _beside_the_rest(body, neighbour, {*aside, row})[0].sums < found.sums:
            reasons[row] = is_the("total" if found.sums else "average")
            aside.add(row)
    return reasons


def _beside_the_rest(body: Body, row: int, aside: set[int]) -> tuple[Agreement, int]:
    """Return how well a row near either end totals the other rows, and how many those are."""
    start, end = (0, row) if row > 1 else (row + 1, len(body))
    others = body.between(start, end, aside)
    return body.agreement(row, others), body.count(others)


def _is_apart(body: Body, row: int, aside: set[int]) -> bool:
    """Return whether a row has no name, and follows a gap, a summary or a fuller row."""
    cells, above = body.cells(row), body.cells(row - 1)
    lacks_cell = any(upper and not own for upper, own in zip(above, cells, strict=True))
    is_nameless = not any(cells[at].strip() for at in body.label_columns)
    return is_nameless and (lacks_cell or body.grid.follows_gap(row) or row - 1 in aside)


def towers(body: Body, row: int, times: float) -> bool:
    """Return whether a row has a value more than `times` as large as those in nearby rows.

    Only such a row can be a sum, so this quick test spares adding up.
    """
    nearby = slice(max(row - _NEARBY, 0), row) if row else slice(1, _NEARBY)
    largest = np.fmax.reduce(np.abs(body.values(nearby)), axis=0, initial=0)
    return bool((np.abs(body.values(slice(row, row + 1))) / times > largest).any())


def group_rows(body: Body, labelled: Collection[int]) -> list[int]:
    """Return the rows that are subtotals, whatever their labels.

    The rows are also tried upwards, since a pivot table puts each total above its group.
    """
    size = end = len(body)
    while end > 1 and end - 1 in labelled:
        end -= 1
    orders = [range(size), *(range(last - 1, -1, -1) for last in sorted({end, size - 1, size}))]
    for order in orders if body.label_columns else []:
        found, surprise, reached = _chain(body, order)
        is_whole = reached >= min(len(order), end)
        if len(found) > 1 and surprise >= BEYOND_CHANCE * (1 if is_whole else 2):
            return sorted(found)
    return []


def _chain(body: Body, order: range) -> tuple[list[int], float, int]:
    """Return the rows that close group after group with its sum, going in this order.

    Also return their surprise in all, and how many rows the groups cover.
    """
    found: list[int] = []
    start, outer, surprise = 0, 0, 0.0
    while closing := _closing_row(body, order[start:]):
        place, its_surprise = closing
        found.append(order[start + place])
        start += place + 1
        surprise += its_surprise
        if len(found) > 10 and surprise < len(found):
            return [], 0.0, 0  # repeated rows, or small counts
        if len(found) > 1 and start < min(len(order), outer + _LONGEST_GROUP):  # a group of groups?
            members = np.setdiff1d(order[outer:start], found[outer - start :])
            whole = body.agreement(order[start], members)
            if whole.is_full and whole.sums and whole.surprise >= SOME:
                found.append(order[start])
                start = outer = start + 1
    return found, surprise, start


def _closing_row(body: Body, rows: range) -> tuple[int, float] | None:
    """Return the place of the first row that sums those before it, and the surprise of that."""
    for reach in (64, _LONGEST_GROUP):
        near = np.array(rows[: min(reach, 200_000 // len(body.numbers))], int)
        values = body.values(near)
        with np.errstate(all="ignore"):
            sums = np.nancumsum(values, axis=0)[:-1]
            equal = (np.abs(values[1:] - sums) <= 1e-9 * np.abs(sums)) & (sums != 0)
            places = np.flatnonzero(equal.any(axis=1)) + 1
            for place in map(int, places[places > 1][:5]):
                found = body.agreement(int(near[place]), near[:place])
                # In 1, 2, 3, 5, 8 the next row is such a sum too.
                is_series = place < len(sums) and all(values[place + 1] == sums[place] - values[0])
                if (found.is_full or found.surprise >= STRONG) and not is_series:
                    return place, min(found.surprise, STRONG * found.hits)  # one fluke is no chain
        if len(near) > 1 and 1 in places and np.array_equal(values[0], values[1], equal_nan=True):
            return 1, 0.0  # a group of one row
    return None
