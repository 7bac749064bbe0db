"""What each cure is, and what it changes."""

from ..design import named_rows
from ..diagnostics import Check, Cure, Cures, whole_number_aic
from ..models import Fit
from ..wording import decimals, listing, number
from .checks import size_of_fault, subject_of
from .forms import form_name

_NAMED_POWERS = {-1.0: "the reciprocal", 0.0: "the log", 0.5: "the square root", 1.0: "no change"}


def cure_title(cure: Cure) -> str:
    spec = cure.fit.design.spec
    return {
        "nothing": lambda: "As it is",
        "log target": lambda: f"Take the log of {spec.target}",
        "logs": lambda: f"Take logs of {spec.target} and {cure.column}",
        "power": lambda: (
            f"Model {spec.response.label} (Box–Cox)"
            if spec.response.is_transformed
            else f"Model {spec.target} itself (Box–Cox)"
        ),
        "curve": lambda: (
            f"Curve {cure.column}: {form_name(cure.fit.design.spec.form_of(cure.column))}"
        ),
        "weights": lambda: f"Weight by {spec.weight_label}",
        "noise": lambda: _noise_title(cure.fit),
        "without rows": lambda: f"Leave out {named_rows(cure.rows)}",
    }[cure.kind]()


def cure_effects(cures: Cures, cure: Cure) -> list[str]:
    """Return a line for each check that fails before or after."""
    lines = []
    for old, new in _pairs(cures.before, cure):
        if "fails" in (old.status, new.status):
            change = _state(old) if cure is cures.before else f"{_state(old)} → {_state(new)}"
            lines.append(f"{subject_of(old)}: {change}")
    before, after = cures.before.fit, cure.fit
    if cure.kind == "noise":
        aic = whole_number_aic(before) if after.family.outcome == "count" else before.summary.aic
        lines.append(f"AIC: {decimals(aic, 0)} → {decimals(after.summary.aic, 0)}")
    if cure.kind in ("without rows", "noise") and before.family.link == after.family.link:
        lines += _largest_move(before, after)
    return lines


def _pairs(before: Cure, cure: Cure) -> list[tuple[Check, Check]]:
    """Return each check before and after, with any that only the cure gives cause for."""
    pairs = [(old, cure.check_like(old)) for old in before.checks]
    paired = {new.topic for _, new in pairs}
    return pairs + [(before.check_like(new), new) for new in cure.checks if new.topic not in paired]


def _noise_title(fit: Fit) -> str:
    family = fit.family
    if family.outcome == "count":
        return f"Model a count: {family.title}"
    return f"Fit the {family.centre} line: {family.title} noise"


def box_cox_sentence(cures: Cures) -> str:
    """Return Box and Cox's power in words, and what it did if it is not among the cures."""
    if cures.box_cox is None:
        return ""
    nearest = min(_NAMED_POWERS, key=lambda power: abs(power - cures.power))
    gap, name = abs(nearest - cures.power), _NAMED_POWERS[nearest]
    power = decimals(cures.power, 1)
    if gap < 0.25:
        power += f" ({name})" if gap < 0.05 else f" (close to {name})"
    target = cures.before.fit.design.spec.target
    if cures.box_cox in cures.found:
        return f"Box–Cox suggests {target} to the power {power}."
    effects = "; ".join(cure_effects(cures, cures.box_cox))
    return (
        f"Box–Cox’s best power of {target} is {power}. It was tried, and does not help enough to "
        f"be listed. {effects}."
    )


def _state(check: Check) -> str:
    if check.found == "exact":
        return "no miss is left"
    words = {"passes": "fine", "slight": "slight", "unknown": "cannot tell"}
    return words.get(check.status) or size_of_fault(check)


def _largest_move(before: Fit, after: Fit) -> list[str]:
    """Return a line on the slope that moves by the most standard errors."""
    old, new = before.coefficients, after.coefficients["estimate"]
    if lost := [*old.index.difference(new.index)]:
        return [f"{listing(lost)} can no longer be estimated"]
    moves = ((new - old["estimate"]).abs() / old["std_error"]).dropna()
    if len(moves) > 1:
        moves = moves.drop("(Intercept)", errors="ignore")
    terms = moves.nlargest(1).index
    return [f"{t}: {number(old.at[t, 'estimate'], 3)} → {number(new[t], 3)}" for t in terms]
