"""What the checks of a fit found, in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .. import diagnostics
from ..design import named_rows
from ..models import FEWEST_SPARE_ROWS, Fit
from ..wording import decimals, listing, number, p_value, percentage

_BEND = "A curve is missed"
_SLIGHT = "Off, but too little to matter"
_MOOT = "Does not apply"
# A headline and a sentence for each finding. `size` is the check's own measure.
_FINDINGS = {
    "exact": (_MOOT, "The fit is exact, so there are no residuals to check."),
    "few spare rows": (
        "Too few rows to tell",
        f"A check needs {FEWEST_SPARE_ROWS} more rows than coefficients; this has {{size}}.",
    ),
    "few of a class": (
        "Too few rows to tell",
        f"A check needs {diagnostics.FEWEST_PER_CLASS} rows of the rarer class; this has {{size}}.",
    ),
    "bell": ("Looks Gaussian", "The shape is within chance."),
    "one value": ("Not Gaussian", "Every row is missed by the same amount."),
    "odd shape": (
        "Not Gaussian",
        "An odd shape, though skew and tails are close. {gap}",
    ),
    "right tail": ("Not Gaussian", "A long tail to the right. {gap}"),
    "left tail": ("Not Gaussian", "A long tail to the left. {gap}"),
    "heavy tails": ("Not Gaussian", "Heavier tails than a bell. {gap}"),
    "light tails": ("Not Gaussian", "Lighter tails than a bell. {gap}"),
    "nothing varies": (_MOOT, "No feature varies among the missed rows."),
    "even": ("Even spread", "The spread stays about level."),
    "uneven halves": (
        "Uneven spread",
        "Misses are {ratio} times as large in one half of the data.",
    ),
    "uneven": ("Uneven spread", "The size of the misses changes with the features."),
    "as expected": ("As expected", "The misses change with the mean as the family says."),
    "unexpected spread": (
        "Not as expected",
        "Deviance residuals are {ratio} times as large in one half of the data.",
    ),
    "few levels": (_MOOT, "The fit has too few levels to bend."),
    "straight": ("No missed curve", "No bend is left over."),
    "bent": (_BEND, "A bend would remove {share} of the RSS."),
    "bent link": (_BEND, "A bend would remove {share} of the deviance."),
    "counted": (_MOOT, "Counted rows have no order."),
    "no time": ("No time order", "No column is taken as the time."),
    "unalike": ("No drift", "Neighbours in time do not miss alike."),
    "alike": ("Misses come in runs", "Neighbours in time have correlation {size}."),
    "saturated": (_MOOT, "The model matches the share in every group, whatever the data."),
    "few groups": (_MOOT, "The fit gives too few probabilities."),
    "calibrated": ("Holds", "Things happen about as often as predicted."),
    "miscalibrated": ("Is off", "Probabilities are off by {share} on average."),
}


@dataclass(frozen=True)
class Finding:
    check: diagnostics.Check
    headline: str
    explanation: str
    evidence: str


def finding_of(check: diagnostics.Check) -> Finding:
    headline, sentence = _FINDINGS[check.found]
    share = percentage(check.size)
    explanation = sentence.format(
        size=number(check.size, 2),
        ratio=number(check.size + 1, 2 if check.size > 0.1 else 3),
        share=share,
        gap=f"Up to {share} of the rows are out of place.",
    )
    statistic = "" if math.isnan(check.statistic) else f" {decimals(check.statistic, 2)},"
    evidence = f"{check.test}{statistic} p {p_value(check.p_value)}" if check.test else ""
    if check.found == "no time":
        evidence = f"In the table’s order, {evidence}"
    return Finding(check, _SLIGHT if check.status == "slight" else headline, explanation, evidence)


def size_of_fault(check: diagnostics.Check) -> str:
    """Return how large a fault is, in a word or two."""
    if math.isnan(check.size):
        return "fails"
    if check.topic in (diagnostics.VARIANCE, diagnostics.SPREAD):
        return f"{number(check.size + 1, 2)}×"
    if check.topic == diagnostics.INDEPENDENCE:
        return f"r = {decimals(check.size, 2)}"
    return percentage(check.size, 2)


def assess(fit: Fit) -> tuple[list[Finding], str]:
    """Return the checks that suit this fit, and what they come to."""
    if not (fit.inference.is_plain or fit.model.penalty):
        return [], "The formal checks, leverage and influence are given only for the exact fit."
    if fit.model.penalty:
        return [], (
            "A penalty leaves some pattern in the residuals on purpose, so the formal checks, "
            "leverage and influence are given only for a fit without one."
        )
    checks = diagnostics.checks_for(fit)
    conclude = verdict_on_classes if fit.family.has_classes else overall_verdict
    return list(map(finding_of, checks)), conclude(fit, checks)


def overall_verdict(fit: Fit, checks: list[diagnostics.Check]) -> str:
    """Return what the checks come to. It is an all-clear only if no check or row stands out."""
    statuses = {check.status for check in checks}
    if failed := _failed(checks):
        said = [f"The residuals fail on {failed}.", *_consequences(fit, checks)]
    elif "slight" in statuses:
        said = ["What the checks find is beyond chance, but too small to matter."]
    elif statuses == {"passes"}:
        these = "These four checks" if len(checks) == 4 else "These checks"
        said = [f"{these} find nothing against the model."]
    elif "passes" in statuses:
        said = ["The checks that apply to this model find nothing against it."]
    else:
        return "These residuals can neither support the model's assumptions nor refute them."
    steering = diagnostics.influential_rows(fit.rows).index
    if len(steering):
        verb = "has" if len(steering) == 1 else "each have"
        rows = f"{'Also,' if failed else 'But'} {named_rows(steering)}"
        said.append(f"{rows} {verb} great influence on the fit.")
    return " ".join(filter(None, [*said, outlier_sentence(fit)]))


def outlier_sentence(fit: Fit) -> str:
    far = diagnostics.outlying_rows(fit)["studentised"]
    if far.empty:
        return ""
    rows, furthest = named_rows(far.index).capitalize(), number(far.iloc[0], 3)
    if len(far) == 1:
        return f"{rows} is an outlier, with a studentised residual of {furthest}."
    return f"{rows} are outliers; the furthest has a studentised residual of {furthest}."


def _consequences(fit: Fit, checks: list[diagnostics.Check]) -> Iterator[str]:
    failed, errors = {check.topic for check in checks if check.status == "fails"}, fit.errors
    for topic, fault, is_allowed_for in (
        (diagnostics.VARIANCE, "uneven spread", not errors.is_textbook),
        (diagnostics.INDEPENDENCE, "runs", errors.allows_for_runs),
    ):
        if topic in failed:
            verb = "allow" if is_allowed_for else "do not allow"
            if errors.cluster and topic == diagnostics.INDEPENDENCE:
                fault += " only within a cluster"
            yield f"The {fit.errors.title} errors in use {verb} for the {fault}."
    if diagnostics.SPREAD in failed:
        yield f"The standard errors rest on the spread that a {fit.family.name} model expects."
    if diagnostics.CURVATURE in failed:
        yield "No kind of errors makes up for a missed curve."
    if diagnostics.NORMALITY in failed:
        yield "Prediction intervals lean on the bell; those of coefficients do so only on few rows."


def verdict_on_classes(fit: Fit, checks: list[diagnostics.Check]) -> str:
    if failed := _failed(checks):
        outcome = f"The fit fails on {failed}."
    elif any(check.status == "slight" for check in checks):
        outcome = "What the checks find is beyond chance, but too small to matter."
    elif any(check.status == "passes" for check in checks):
        outcome = "The checks that apply find nothing against the model."
    else:
        outcome = "These rows can neither support the model nor refute it."
    return f"{outcome} A yes-or-no target assumes neither normality nor constant variance."


def _failed(checks: list[diagnostics.Check]) -> str:
    return listing(check.topic.lower() for check in checks if check.status == "fails")
