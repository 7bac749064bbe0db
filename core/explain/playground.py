"""What the Playground’s line and points show."""

import math

from ..demos import Best, Line, Sheet
from ..wording import number, percentage


def line_sentence(sheet: Sheet, line: Line, best: Best) -> str:
    rss = sheet.rss(line)
    if rss <= best.rss * 1.01:
        verdict = "That is within 1% of the least possible: you have found the least-squares line."
    elif best.rss == 0:
        verdict = "One line passes through every point, and leaves no squares at all."
    elif rss < 2 * best.rss:
        verdict = f"That is {percentage(rss / best.rss - 1, 2)} more than the least possible."
    else:
        verdict = f"That is {number(rss / best.rss, 3)} times the least possible."
    return f"The total area of the squares (RSS) is {number(rss)} for your line. {verdict}"


def points_sentence(best: Best) -> str:
    if best.median:
        return (
            "Drag a point away from the lines. Least squares follows it; the median line feels "
            "only which side it is on."
        )
    leverage = best.leverage[best.strongest]
    if leverage > 1 - 1e-10:
        pull = "the line passes through it wherever it goes"
    else:
        pull = f"raise it by 1 and the line there rises by {number(leverage, 2)}"
    if math.isnan(best.r_squared):
        share = "The points are level, so there is no variation to explain and R² is undefined."
    else:
        share = f"The line explains {percentage(best.r_squared)} of the variation."
    return f"{share} Point {best.strongest} has the most leverage, {number(leverage, 2)}: {pull}."
