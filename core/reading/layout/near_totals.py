"""Totals that do not quite add up, as when a few small groups are counted but not listed."""

from collections import Counter
from itertools import islice, pairwise

import numpy as np

from .asides import RowDoubt
from .body import Body, Label, Rows
from .unlabelled import towers

_KIND = "near_total"
_MOST_CHECKED = 200
# How a row may compare with the sum of others. Without a label, it has to come closer.
_WITH_LABEL, _WITHOUT_LABEL = (0.95, 1.15), (0.99, 1.05)


def near_totals(body: Body, labels: dict[int, Label], aside: set[int]) -> list[RowDoubt]:
    """Return the rows to ask about. Those labelled as totals are left out until the answer."""
    totals = [row for row, label in labels.items() if label.kind == "total"]
    not_data, labelled = aside | {*totals}, []
    for previous, row in islice(pairwise([-1, *totals]), _MOST_CHECKED):
        if row in aside:
            continue
        spans = [(previous + 1, row)]
        if row == 0 or row in body.foot:
            spans.append((0, len(body)))
        groups = (body.between(start, end, not_data) for start, end in spans)
        if any(_columns_near_sum(body, row, group, _WITH_LABEL) for group in groups):
            labelled.append(row)
    # A label that mostly fails to add up is a category.
    tried = Counter(labels[row].text for row in totals[:_MOST_CHECKED] if row not in aside)
    found = Counter(labels[row].text for row in labelled)
    rows = [row for row in labelled if 2 * found[labels[row].text] > tried[labels[row].text]]
    if rows:
        reason = "it is labelled as a total, and is nearly the sum of other rows"
        return [RowDoubt(rows, reason, is_data=False, kind=_KIND)]
    for row in (len(body) - 1, 0):
        if row in not_data or not body.words(row) or not towers(body, row, 2):
            continue
        others = body.between(0, len(body), {*not_data, row})
        if _columns_near_sum(body, row, others, _WITHOUT_LABEL) > 1:
            return [RowDoubt([row], "it is nearly the sum of the other rows", kind=_KIND)]
    return []


def _columns_near_sum(body: Body, row: int, others: Rows, limits: tuple[float, float]) -> int:
    """Count the columns in which the row is nearly the sum, or 0 if most of its large values miss.

    A rate or a year is no larger in a total than in the other rows, so it counts for nothing.
    """
    if body.count(others) < 3:
        return 0
    own, values = body.values(slice(row, row + 1))[0], body.values(others)
    with np.errstate(all="ignore"):
        ratios = own / np.nansum(values, axis=0)
    is_large = np.abs(own) / 1.2 > np.fmax.reduce(np.abs(values), axis=0)
    near = np.count_nonzero(is_large & (limits[0] <= ratios) & (ratios <= limits[1]))
    return int(near) if 2 * near > np.count_nonzero(is_large) else 0
