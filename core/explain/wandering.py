"""What is said of series that wander like random walks."""

from ..models import Fit, wandering_columns
from ..wording import listing


def wandering_warning(columns: tuple[str, ...]) -> str:
    return f"{listing(columns)} wander like random walks, and may look related by chance."


def wandering_note(fit: Fit) -> str:
    """Return why the fit has no intervals, or why those that it has do not hold, or nothing."""
    if not (columns := fit.errors.wandering or wandering_columns(fit)):
        return ""
    outcome = "are withheld" if fit.errors.wandering else "do not hold"
    return (
        f"Intervals and p-values {outcome}, and R² means little, since {listing(columns)} wander "
        "over time. Fit their changes from one time to the next, which diff() makes."
    )
