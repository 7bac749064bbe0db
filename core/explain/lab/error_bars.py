"""What χ² says of a model and its error bars."""

import math

from ...models import Fit
from ...wording import counted, number, p_value, percentage

_RARE = 0.05


def chi_squared_sentence(fit: Fit) -> str:
    """Return χ², its degrees of freedom and its probability, or nothing if there is no test."""
    summary, chance = fit.summary, fit.summary.chi_squared_p_value
    if math.isnan(chance):
        return ""
    freedom = counted(int(summary.df_residual), "degree")
    opening = f"χ² is {number(summary.chi_squared, 3)} on {freedom} of freedom."
    if chance < 0.001:
        often = f"less than once in 1,000 experiments (p = {p_value(chance)})".replace("= <", "<")
    else:
        often = f"in {percentage(chance, 2 if chance < 0.99 else 3)} of experiments"
    if chance < _RARE:
        verdict = "So the model misses something, or the bars are too short."
    elif chance > 0.99:
        verdict = "So the rows agree better than their bars lead one to expect: are those too long?"
    else:
        verdict = "So the model agrees with the rows, within their bars."
    return f"{opening} If model and bars are right, misses this large come {often}. {verdict}"


def scatter_note(fit: Fit) -> str | None:
    """Return what the intervals do about the bars, or None if other errors have a say too."""
    errors, summary = fit.errors, fit.summary
    times = number(math.sqrt(summary.dispersion), 2)
    scatter = f"The scatter is {times} times what the error bars allow"
    if errors.is_textbook and summary.is_overdispersed:
        return (
            f"{scatter}, so these intervals, which trust the bars, are too narrow. "
            "Automatic errors allow for that."
        )
    if errors.is_textbook:
        return ""
    if errors.kinds == ("quasi",):
        return f"{scatter}, so the standard errors are multiplied by {times}, and intervals use t."
    return None
