"""Sentences about a quantity, an unknown and a straightened fit."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from ...laboratory import DerivedQuantity, Straightening, with_uncertainty
from ...models import Fit, noise_at
from ...wording import counted, number, percentage, told_apart


def interval_in_words(lower: float, upper: float) -> str:
    """Return the likes of “2.1 to 3.4” or “above 2.1”."""
    low, high = told_apart([lower, upper], digits=3)
    if math.isinf(lower):
        return "any value" if math.isinf(upper) else f"below {high}"
    if math.isinf(upper):
        return f"above {low}"
    digits = next((d for d in range(3, 15) if number(lower, d - 1) != number(upper, d - 1)), 3)
    return (
        "undefined" if math.isnan(lower) else f"{number(lower, digits)} to {number(upper, digits)}"
    )


def quantity_sentence(found: DerivedQuantity) -> str:
    """Return the quantity's 95% interval, and any reason not to trust its ±."""
    if math.isnan(found.std_error):
        return "This fit gives it no standard error, so it has no interval."
    interval = interval_in_words(found.lower, found.upper)
    if found.gap:
        interval = "below {} or above {}".format(*told_apart(found.gap))
    if found.divisor:
        allowed = interval if interval == "any value" else f"anything {interval}"
        return (
            f"Do not quote a ± here: it divides by {found.divisor}, which could be zero. "
            f"At 95%, the data allows {allowed}."
        )
    if found.is_lopsided:
        return f"Quote its 95% interval, {interval}: that is lopsided, so a ± would mislead."
    return f"That is ± one standard error. Its 95% interval is {interval}."


def unknown_sentences(fit: Fit, readings: Sequence[float], found: pd.DataFrame) -> list[str]:
    """Return what to beware of in an x that was read off the fit."""
    ((name, (low, high)),) = fit.design.points.ranges.items()
    spec, said = fit.design.spec, []
    if len(found) > 1:
        said.append(
            f"The fit passes this reading {len(found)} times, and cannot tell which is yours."
        )
    if found["is_extrapolated"].any():
        said.append(
            f"This is outside the data, where {name} runs from {number(low)} to {number(high)}. It "
            "holds only if the fit goes on as it began."
        )
    if np.isinf(found[["lower", "upper"]]).any(axis=None):
        said.append(f"The fit is too flat, or too unsure, to put a limit on {name} on both sides.")
    if spec.noise_column not in (None, name):
        said.append("A reading is given the average weight.")
    values = fit.target.modelled(np.array(readings))
    if len(values) > 1 and fit.inference.has_errors:
        at = {name: found["estimate"].to_numpy()[:1]}
        ratio = values.std(ddof=1) / noise_at(fit, at, values.mean(keepdims=True))[0]
        if special.fdtrc(len(values) - 1, min(fit.inference.df, 1e6), ratio**2) < 0.01:
            said.append(
                f"These readings scatter {number(ratio, 2)} times as much as the fitted rows. "
                "If they are of different unknowns, enter one at a time. If not, the interval is "
                "too narrow."
            )
    return said


def unknown_meaning(n_readings: int, level: float) -> str:
    taken = "one reading" if n_readings == 1 else f"the mean of {counted(n_readings, 'reading')}"
    return (
        f"The ± is one standard error. It and the {percentage(level, 2)} interval allow both for "
        f"the doubt in the fit and for the noise in {taken}."
    )


def straightening_sentence(found: Straightening) -> str:
    direct, line = found.sums_of_squares
    spec, rows = found.direct.design.spec, found.line.design.points
    measure = "χ²" if spec.has_error_bars else "the sum of squared misses"
    said = (
        f"In the units of {spec.target}, {measure} is {number(direct, 3)} for the direct fit and "
        f"{number(line, 3)} for the straightened one."
    )
    if spec.has_error_bars:
        said += " The error bars are stretched with the axis, so each row keeps nearly its own say."
    else:
        larger = "large" if found.way.y_power > 1 else "small"
        said += (
            f" Straightening stretches the misses of {larger} readings, so those count for more."
            " That is right only if they really are the more precise."
        )
    if lost := len(found.direct.design.points) - len(rows):
        said += f" The line leaves out {counted(lost, 'row')} at zero or below."
    return said


def parameter_lines(fit: Fit) -> list[str]:
    """Return each of a curve's parameters as a report writes it, such as “tau = 1,911 ± 22”."""
    curve, table, lines = fit.design.spec.curve, fit.coefficients, []
    for each in curve.parameters if curve else ():
        if each.is_fixed:
            lines.append(f"{each.name} = {number(each.start or 0, 9)} (fixed)")
        else:
            value, error = table.loc[each.name, ["estimate", "std_error"]]
            lines.append(f"{each.name} = {with_uncertainty(value, error)}")
    return lines
