"""What a teacher asks for: how the data is drawn, and the questions."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from ..checking import ALL_FEATURES, QUANTITIES, subjects_of
from ..design import Design
from ..errors import InputError
from ..wording import counted, listing, number, percentage

MOST_QUESTIONS, MOST_ROWS = 20, 500
TOLERANCES = {
    "percent": "per cent of the answer",
    "digits": "significant digits",
    "decimals": "decimal places",
    "absolute": "either way",
}


@dataclass(frozen=True)
class Tolerance:
    kind: Literal["percent", "digits", "decimals", "absolute"] = "percent"
    size: float = 0.2

    def __post_init__(self) -> None:
        is_counted = self.kind in ("digits", "decimals")
        if not (
            self.size in range(self.kind == "digits", 11) if is_counted else 0 < self.size < 1e15
        ):
            raise InputError(
                "A tolerance is above zero, or else a whole number of up to 10 digits."
            )

    def about(self, value: float) -> float:
        """Return how far from this value an answer may be."""
        if self.kind in ("percent", "absolute"):
            return self.size * (abs(value) / 100 if self.kind == "percent" else 1)
        first = math.floor(math.log10(abs(value) or 1)) + 1 if self.kind == "digits" else 0
        return 0.5 * 10.0 ** (first - self.size)

    def allows(self, answer: float, value: float) -> bool:
        return abs(answer - value) <= self.about(value) * (1 + 1e-9)

    @property
    def words(self) -> str:
        size = number(self.size, 9)
        return {
            "percent": f"within {size}%",
            "digits": f"to {counted(int(self.size), 'significant digit')}",
            "decimals": f"to {counted(int(self.size), 'decimal place')}",
            "absolute": f"within ±{size}",
        }[self.kind]


@dataclass(frozen=True)
class Task:
    """One question of the homework."""

    quantity: str = "coefficient"  # as Check knows it
    term: str = ""
    end: Literal["lower", "upper"] = "lower"
    steps: int = 1  # of a descent
    points: float = 1.0
    tolerance: Tolerance = field(default_factory=Tolerance)
    wording: str = ""  # the teacher's own

    def __post_init__(self) -> None:
        if not (0 < self.points <= 1_000 and 0 <= self.steps <= 1_000):
            raise InputError("A question has up to 1,000 points, and up to 1,000 steps.")

    @property
    def needs(self) -> list[str]:
        return QUANTITIES[self.quantity].needs.split()

    @property
    def needs_errors(self) -> bool:
        return "end" in self.needs or self.quantity == "std_error"


@dataclass(frozen=True)
class Brief:
    title: str = "Homework"
    instructions: str = ""
    questions: tuple[Task, ...] = ()
    source: Literal["simulated", "sample"] = "simulated"
    rows: int = 8
    is_tidy: bool = True
    seed: int = 0
    at: tuple[tuple[str, float | str], ...] = ()  # the new row of every prediction
    level: float = 0.95
    rate: float = 0.1
    standardise: bool = True
    loss: str = "RSS/2m"
    symbols: str = "slopewise"  # the course whose letters are used

    def __post_init__(self) -> None:
        if len(self.questions) > MOST_QUESTIONS or not 3 <= self.rows <= MOST_ROWS:
            raise InputError(
                f"Homework has up to {MOST_QUESTIONS} questions, on 3 to {MOST_ROWS} rows."
            )


def usual_task(design: Design, quantity: str = "coefficient") -> Task:
    return Task(quantity, "".join(subjects_of(design, quantity)[-1:]))


def usual_brief(design: Design) -> Brief:
    """Return three questions, on rows enough for this model, and few enough to do by hand."""
    is_by_hand = design.family.is_least_squares
    slope = usual_task(design)
    tasks = (slope, replace(slope, term=design.coefficient_labels[0]), Task("r_squared"))
    rows = design.n_coefficients * (3 if is_by_hand else 20)
    return Brief(
        questions=(*dict.fromkeys(tasks),),
        source="sample" if design.spec.counts else "simulated",
        rows=min(max(rows, 6), MOST_ROWS),
    )


def usual_wording(question: Task, brief: Brief) -> str:
    """Return the question as a textbook would put it."""
    term = "the intercept" if question.term == "(Intercept)" else question.term
    coefficient = term if question.term == "(Intercept)" else f"the coefficient of {term}"
    limit = f"the {question.end} limit of the {percentage(brief.level, 3)}"
    values = (
        f"{name} = {value if isinstance(value, str) else number(value, 12)}"
        for name, value in brief.at
    )
    at = f" at {listing(values, most=99)}" if brief.at else ""
    dropped = "all the features" if term == ALL_FEATURES else term
    of_class = f" for {term}" if term else ""
    terms = "standardised" if brief.standardise else "raw"
    descent = (
        f"after {counted(question.steps, 'step')} of gradient descent on {terms} terms, from "
        f"zero, with α = {number(brief.rate, 9)}"
    )
    wanted = {
        "coefficient": coefficient,
        "std_error": f"the standard error of {coefficient}",
        "r_squared": "R²",
        "sigma": "the residual standard error",
        "loss": "the least value of the loss J",
        "prediction": f"the prediction{of_class}{at}",
        "coefficient_interval": f"{limit} interval for {coefficient}",
        "confidence_interval": f"{limit} confidence interval{of_class}{at}",
        "prediction_interval": f"{limit} prediction interval{at}",
        "ratio": f"the rate ratio or odds ratio for {term}",
        "ratio_interval": f"{limit} interval for the ratio for {term}",
        "successes": f"the expected number of successes{at}",
        "deviance": "the deviance",
        "deviance_drop": f"the drop in deviance due to {dropped}",
        "dispersion": "the dispersion",
        "theta": f"⟦θ⟧ for {term}, {descent}",
        "loss_after": f"the loss J {descent}",
    }
    return f"Find {wanted[question.quantity]}."
