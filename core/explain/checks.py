"""What the checks of a fit found, in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .. import diagnostics
from ..design import named_rows
from ..families import Family
from ..models import FEWEST_SPARE_ROWS, Fit
from ..wording import decimals, listing, number, p_value, percentage

_BEND = "A curve is missed"
_NO_BELL = "Not bell-shaped"
_SLIGHT = "Off, but too little to matter"
_MOOT = "Does not apply"
_SUBJECTS = {
    diagnostics.NORMALITY: "Shape",
    diagnostics.VARIANCE: "Spread",
    diagnostics.SPREAD: "Spread",
    diagnostics.CURVATURE: "Trend",
    diagnostics.INDEPENDENCE: "Order",
    diagnostics.CALIBRATION: "Probabilities",
}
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
    "few of other classes": (
        "Too few rows to tell",
        f"A check needs {diagnostics.FEWEST_PER_CLASS} rows outside the commonest class; this "
        "has {size}.",
    ),
    "its bell": ("Bell-shaped", "The misses look like {noise} noise."),
    "many zeros": ("Too many zeros", "{zeros}"),
    "few zeros": ("Too few zeros", "{zeros}"),
    "bell": ("Bell-shaped", "The misses look Gaussian (normal)."),
    "one value": (_NO_BELL, "Every row is missed by the same amount."),
    "odd shape": (
        _NO_BELL,
        "An odd shape, though skew and tails are close. {gap}",
    ),
    "right tail": (_NO_BELL, "A long tail to the right. {gap}"),
    "left tail": (_NO_BELL, "A long tail to the left. {gap}"),
    "heavy tails": (_NO_BELL, "Heavier tails than a bell. {gap}"),
    "light tails": (_NO_BELL, "Lighter tails than a bell. {gap}"),
    "nothing varies": (_MOOT, "No feature varies among the missed rows."),
    "even": ("Even", "The misses are of like size all along."),
    "uneven halves": (
        "Uneven",
        "Misses are {ratio} times as large in one half of the data.",
    ),
    "uneven": ("Uneven", "The size of the misses changes with the features."),
    "as expected": ("As expected", "The misses are as large as {noise} noise says, all along."),
    "as allowed": ("As expected", "The counts vary as much as {noise} noise allows."),
    "more spread": ("More than {noise} allows", "Misses are {ratio} times the size it expects."),
    "less spread": ("Less than {noise} expects", "Misses are {share} smaller than it expects."),
    "perhaps more spread": (
        "Perhaps more than {noise} allows",
        "Misses are {ratio} times the size it expects, but rare events could do that.",
    ),
    "fixed spread": (_MOOT, "One trial has no room for extra spread."),
    "unexpected spread": (
        "Not as expected",
        "Scaled misses are {ratio} times as large in one half of the data.",
    ),
    "few levels": (_MOOT, "The fit has too few levels to bend."),
    "straight": ("No missed curve", "No bend is left over."),
    "bent": (_BEND, "A bend would remove {share} of the squared misses."),
    "bent link": (_BEND, "A bend would remove {share} of the misfit."),
    "counted": (_MOOT, "Counted rows have no order."),
    "no neighbours": (_MOOT, "No two rows are next to each other in time."),
    "no time": ("No time order", "No column is taken as the time."),
    "unalike": ("No drift", "Neighbours in time do not miss alike."),
    "alike": ("Misses come in runs", "Neighbours in time have correlation {size}."),
    "grouped": ("Rows miss alike", "{share} of the variance is between groups."),
    "saturated": (_MOOT, "The model matches the share in every group, whatever the data."),
    "few groups": (_MOOT, "The fit gives too few probabilities."),
    "calibrated": ("About right", "Things happen about as often as predicted."),
    "miscalibrated": ("Off", "They are off by {share} on average."),
}


@dataclass(frozen=True)
class Finding:
    check: diagnostics.Check
    headline: str
    explanation: str
    evidence: str

    @property
    def subject(self) -> str:
        """What was checked, in an everyday word."""
        return subject_of(self.check)


def subject_of(check: diagnostics.Check) -> str:
    """Return what a check looks at, in an everyday word."""
    return "Groups" if check.found == "grouped" else _SUBJECTS[check.topic]


def finding_of(check: diagnostics.Check, family: Family) -> Finding:
    headline, sentence = _FINDINGS[check.found]
    share, noise = percentage(check.size), family.title or family.name
    seen, expected = check.tally or (0, 0)
    if check.found in ("heavy tails", "light tails") and not family.is_least_squares:
        sentence = sentence.replace("a bell", "{noise} noise has")
    headline = headline.format(noise=noise)
    explanation = sentence.format(
        noise=noise,
        zeros=f"There are {seen:,.0f}, where the model expects {expected:,.0f}.",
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
    if check.tally:
        return _FINDINGS[check.found][0].lower()
    if check.found == "less spread":
        return f"{number(1 - check.size, 2)}×"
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
    return [finding_of(each, fit.family) for each in checks], conclude(fit, checks)


def overall_verdict(fit: Fit, checks: list[diagnostics.Check]) -> str:
    """Return what the checks come to. It is an all-clear only if no check or row stands out."""
    statuses = {check.status for check in checks}
    if failed := _failed(checks):
        said = [
            f"The checks find fault with the {failed} of the misses.",
            *_consequences(fit, checks),
        ]
    elif "slight" in statuses:
        said = ["What the checks find is beyond chance, but too small to matter."]
    elif statuses == {"passes"}:
        these = "These four checks" if len(checks) == 4 else "These checks"
        said = [f"{these} find nothing against the model."]
    elif any(check.found == "perhaps more spread" for check in checks):
        said = ["The checks find no clear fault, but the spread is in doubt."]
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


def about_quantile_residuals(fit: Fit) -> str:
    """Return what the misses of any family but least squares are, and why they make a bell."""
    family = fit.family
    said = (
        f"A quantile residual is the Gaussian miss that is just as rare as the row’s own is under "
        f"{family.title or family.name} noise. If the model is right, they follow N(0, 1)."
    )
    if diagnostics.is_discrete(fit):
        step = "class" if family.has_classes else "count"
        said += (
            f" A {step} covers a whole range of such misses, and the seed draws one. The verdicts "
            "do not depend on it."
        )
    if family.is_multiclass:
        said += " Each row ranks the classes from its likeliest, so a surprise lies to the right."
    return said


def outlier_sentence(fit: Fit) -> str:
    far = diagnostics.outlying_rows(fit)
    if far.empty:
        return ""
    rows, furthest = named_rows(far.index).capitalize(), diagnostics.surprises(fit).max()
    distance = f"{number(furthest, 3)} standard deviations from the fit to the other rows"
    if not fit.family.is_least_squares:
        distance = f"as rare as a Gaussian miss of {number(furthest, 3)} standard deviations"
    if len(far) == 1:
        return f"{rows} is an outlier, {distance}."
    return f"{rows} are outliers; the furthest is {distance}."


def _consequences(fit: Fit, checks: list[diagnostics.Check]) -> Iterator[str]:
    failed, errors = {check.topic for check in checks if check.status == "fails"}, fit.errors
    is_grouped = any(check.found == "grouped" for check in checks)
    alike = ("groups", bool(errors.cluster)) if is_grouped else ("runs", errors.allows_for_runs)
    faults: dict[str, list[str]] = {}
    for topic, fault, is_allowed_for in (
        (diagnostics.VARIANCE, "uneven spread", not errors.is_textbook),
        (diagnostics.INDEPENDENCE, *alike),
    ):
        if topic in failed and not errors.wandering:
            verb = "allow" if is_allowed_for else "do not allow"
            if errors.cluster and fault == "runs":
                fault += " only within a cluster"
            faults.setdefault(verb, []).append(f"the {fault}")
    for verb, named in faults.items():
        joined = listing(named, "and" if verb == "allow" else "or")
        yield f"The intervals in use {verb} for {joined}."
    if diagnostics.SPREAD in failed:
        yield _about_spread(fit, {check.found for check in checks})
    if diagnostics.CURVATURE in failed:
        yield "No interval makes up for a missed curve."
    if diagnostics.NORMALITY in failed and fit.family.is_least_squares:
        yield "Prediction intervals lean on the bell; those of coefficients do so only on few rows."
    elif diagnostics.NORMALITY in failed:
        yield "What the model says of a single row leans on the shape of its noise."


def _about_spread(fit: Fit, found: set[str]) -> str:
    if "less spread" in found:
        return "With less spread than expected, the textbook’s intervals are wider than need be."
    # A median's own errors take each row's spread as it comes.
    verb = "do not allow" if fit.errors.is_textbook and fit.family.has_curvature else "allow"
    return f"The intervals in use {verb} for the spread."


def verdict_on_classes(fit: Fit, checks: list[diagnostics.Check]) -> str:
    if failed := _failed(checks):
        outcome = f"The checks find fault with the {failed}."
    elif any(check.status == "slight" for check in checks):
        outcome = "What the checks find is beyond chance, but too small to matter."
    elif any(check.status == "passes" for check in checks):
        outcome = "The checks that apply find nothing against the model."
    else:
        outcome = "These rows can neither support the model nor refute it."
    kind = "A class" if fit.family.is_multiclass else "A yes-or-no target"
    bell = f"{kind} needs no check of shape or spread, and its bell is mostly chance."
    return " ".join([outcome, *_consequences(fit, checks), bell])


def _failed(checks: list[diagnostics.Check]) -> str:
    return listing(subject_of(check).lower() for check in checks if check.status == "fails")
