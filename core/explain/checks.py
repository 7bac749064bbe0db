"""What the checks of a fit found, in words."""

from dataclasses import dataclass

from .. import diagnostics
from ..design import named_rows
from ..families import LINEAR, LOGISTIC
from ..models import Fit
from ..wording import decimals, listing, number, p_value, percentage

_BEND = "A curve is missed"
_MOOT = "Does not apply"
# A headline and a sentence for each finding. `size` is the check's own measure.
_FINDINGS = {
    "exact": (_MOOT, "The fit is exact, so there are no residuals to check."),
    "few spare rows": (
        "Too few rows to tell",
        f"A check needs {diagnostics.FEWEST_SPARE_ROWS} more rows than coefficients; "
        "this has {size}.",
    ),
    "few of a class": (
        "Too few rows to tell",
        f"A check needs {diagnostics.FEWEST_PER_CLASS} rows of the rarer class; this has {{size}}.",
    ),
    "bell": ("Looks Gaussian", "The shape is within chance."),
    "one value": ("Not Gaussian", "Every row is missed by the same amount."),
    "odd shape": (
        "Not Gaussian",
        "The shape differs from a bell, though skew and tails are close.",
    ),
    "right tail": ("Not Gaussian", "The shape has a long tail to the right."),
    "left tail": ("Not Gaussian", "The shape has a long tail to the left."),
    "heavy tails": ("Not Gaussian", "The shape has heavier tails than a bell."),
    "light tails": ("Not Gaussian", "The shape has lighter tails than a bell."),
    "nothing varies": (_MOOT, "No feature varies among the missed rows."),
    "even": ("Even spread", "The spread stays about level."),
    "uneven halves": ("Uneven spread", "Misses are {size} times as large in one half of the data."),
    "uneven": ("Uneven spread", "The size of the misses changes with the features."),
    "few levels": (_MOOT, "The fit has too few levels to bend."),
    "straight": ("No missed curve", "No bend is left over."),
    "bent": (_BEND, "A bend would remove {share} of the RSS."),
    "bent odds": (_BEND, "The log-odds bend with the features."),
    "saturated": (_MOOT, "The model matches the share in every group, whatever the data."),
    "few groups": (_MOOT, "The fit gives too few probabilities."),
    "calibrated": ("Holds", "Things happen about as often as predicted."),
    "miscalibrated": ("Is off", "Some probabilities are too high or too low."),
}


@dataclass(frozen=True)
class Finding:
    check: diagnostics.Check
    headline: str
    explanation: str
    evidence: str


def finding_of(check: diagnostics.Check) -> Finding:
    headline, sentence = _FINDINGS[check.found]
    explanation = sentence.format(size=number(check.size, 2), share=percentage(check.size))
    evidence = f"{check.test} p {p_value(check.p_value)}" if check.test else ""
    return Finding(check, headline, explanation, evidence)


def assess(fit: Fit) -> tuple[list[Finding], str]:
    """The checks that suit this fit, and what they come to."""
    if fit.penalty:
        return [], (
            "A penalty leaves some pattern in the residuals on purpose, so the formal checks, "
            "leverage and influence are given only for a fit without one."
        )
    check, conclude = _BY_FAMILY[fit.family]
    checks = check(fit)
    return list(map(finding_of, checks)), conclude(fit, checks)


def overall_verdict(fit: Fit, checks: list[diagnostics.Check]) -> str:
    """Never an all-clear unless every check was made and passed, and no row steers the fit."""
    if failed := _failed(checks):
        said = [
            f"The residuals fail on {failed}, so treat the standard errors, p-values and "
            "intervals with caution."
        ]
    elif all(check.status == "passes" for check in checks):
        said = ["These three checks find nothing against the model."]
    elif any(check.status == "passes" for check in checks):
        said = ["The checks that apply to this model find nothing against it."]
    else:
        return "These residuals can neither support the model's assumptions nor refute them."
    if len(steering := diagnostics.influential_rows(fit.rows).index):
        rows = f"{'Also,' if failed else 'But'} {named_rows(steering)}"
        said.append(
            f"{rows} has great influence on the fit: see below."
            if len(steering) == 1
            else f"{rows} each have great influence on the fit: see below."
        )
    if (alike := diagnostics.neighbour_correlation(fit)) is not None:
        said.append(
            f"Neighbouring rows miss alike (correlation {decimals(alike, 2)}): if the rows are in "
            "time order, the errors are not independent and the intervals are too narrow."
        )
    return " ".join(said)


def logistic_verdict(fit: Fit, checks: list[diagnostics.Check]) -> str:
    if failed := _failed(checks):
        outcome = f"The fit fails on {failed}: try a higher degree, a log or an interaction."
    elif any(check.status == "passes" for check in checks):
        outcome = "The checks that apply find nothing against the model."
    else:
        outcome = "These rows can neither support the model nor refute it."
    return f"{outcome} A yes-or-no target assumes neither normality nor constant variance."


def _failed(checks: list[diagnostics.Check]) -> str:
    return listing(check.topic.lower() for check in checks if check.status == "fails")


_BY_FAMILY = {
    LINEAR: (diagnostics.check_assumptions, overall_verdict),
    LOGISTIC: (diagnostics.check_logistic, logistic_verdict),
}
