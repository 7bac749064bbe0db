"""What is said of series that wander like random walks."""

from ..models import Fit, wandering_columns
from ..wording import listing


def wandering_warning(fit: Fit) -> str:
    """Return why the fit has no intervals, or why those that it has do not hold, or nothing."""
    if not (columns := fit.errors.wandering or wandering_columns(fit)):
        return ""
    outcome = "are withheld" if fit.errors.wandering else "do not hold"
    return (
        f"{listing(columns)} wander like random walks, and may look related by chance. "
        f"Intervals and p-values {outcome}, and R² means little."
    )


def wandering_note(fit: Fit) -> str:
    """Return the warning with its cure, for where there is no button to offer."""
    warning = wandering_warning(fit)
    cure = "Fit their changes from one time to the next, which diff() makes."
    return f"{warning} {cure}" if warning else ""
