"""How often intervals hold the truth, in many samples on the user's own features."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Indices
from ..design import sample_rows
from ..errors import InputError
from ..models import (
    FEWEST_SPARE_ROWS,
    LEVEL,
    Fit,
    Projection,
    Series,
    automatic,
    cr2,
    critical_value,
    rivals_of,
    spread_along,
    textbook,
    widest,
    with_structure,
)
from ..progress import Progress, quietly
from ..structure import Grouping, Misses, group_codes
from .sampling import VIOLATIONS, Intervals

AS_IN_THE_DATA = "own"
SCENARIOS = {AS_IN_THE_DATA: "Spread as in your data"} | {
    name: "Nothing broken" if name == "none" else each.title for name, each in VIOLATIONS.items()
}
_MOST_ROWS, _MOST_TERMS, _MOST_WORK, _FEWEST_SAMPLES = 2_000, 60, 3e8, 100
_WORK_OF_A_GROUPING = 500_000


@dataclass(frozen=True, eq=False)
class Coverage:
    """Intervals for one coefficient, whose estimate from the real data is taken as the truth."""

    n_rows: int
    samples: int
    groups: tuple[str, ...]  # the columns that are allowed for; the first one's are simulated
    textbook: dict[str, Intervals]  # by scenario
    automatic: dict[str, Intervals]

    @property
    def titles(self) -> dict[str, str]:
        return SCENARIOS | ({AS_IN_THE_DATA: "Groups as in your data"} if self.groups else {})


@dataclass(frozen=True, eq=False)
class FixedColumns:
    """Columns that stay the same from sample to sample, and the coefficient to watch."""

    span: Projection
    mix: Floats  # the coefficient, as a combination of those of Q
    truth: float
    features: list[Floats]
    groupings: list[Grouping]
    series: Series | None = None
    tests_groups: bool = False  # in each sample, or else they are always allowed for

    def intervals(self, errors: Floats) -> tuple[Intervals, Intervals]:
        """Return the textbook's 95% intervals and the automatic ones, for a sample in each row."""
        span, mix = self.span, self.mix
        estimates = self.truth + errors @ span.matrix @ mix
        residuals = errors - span.part_of(errors.T).T
        sigmas = np.sqrt(np.sum(residuals**2, axis=1) / span.df)
        usual = critical_value(0.95, span.df) * sigmas * np.linalg.norm(mix)
        margins = np.array([*map(self._automatic_margin, residuals, errors)])
        return Intervals(estimates, usual, self.truth), Intervals(estimates, margins, self.truth)

    def _automatic_margin(self, e: Floats, sample: Floats) -> float:
        """Return the half-width of the 95% interval that automatic errors give these residuals."""
        span = self.span
        is_bent = bool(spread_along(self.features, span, e))
        errors, covariance = automatic(span, e, self.series, is_bent)
        covariances = [covariance, *rivals_of(errors, span, e)]
        for grouping in self.groupings:
            if not self.tests_groups or self._miss_alike(grouping, sample):
                # The coefficient has an interval in the real data, so no group hides its error.
                grouped = cr2(span, e, grouping.codes)._replace(blind=None)
                covariances += [textbook(span, e), grouped]
        (error,), (df,) = widest(covariances, self.mix[None])
        return float(critical_value(0.95, df) * error)

    def _miss_alike(self, grouping: Grouping, sample: Floats) -> bool:
        span, m = self.span, len(sample)
        misses = Misses(span.matrix, span.r_inverse, np.ones(m), sample, m)
        return misses.of_levels(grouping, sample).p_value < LEVEL


def own_coverage(
    fit: Fit, term: int, samples: int, seed: int, *, progress: Progress = quietly
) -> Coverage:
    """Return a least-squares fit's intervals under each scenario. Many cases lend a sample.

    The columns are the same in every sample, so one projection gives what refitting the model
    would, in a small part of the time.
    """
    design, random = fit.design, np.random.default_rng(seed)
    if design.is_exact or fit.summary.df_residual < FEWEST_SPARE_ROWS:
        raise InputError(
            f"This needs a fit with some noise, and {FEWEST_SPARE_ROWS} more rows than "
            "coefficients. Use fewer terms, or other data."
        )
    if design.n_terms > _MOST_TERMS:
        raise InputError(f"This runs on at most {_MOST_TERMS} coefficients. Use fewer terms.")
    if np.isnan(fit.coefficients["std_error"].iloc[term]):
        raise InputError("This coefficient has no interval to put to the test. Choose another.")
    cases = sample_rows(design.n_cases, _MOST_ROWS)
    used = design.observations.rows_of(cases)
    columns = design.weighted_matrix[used] @ design.r_inverse
    if np.linalg.matrix_rank(columns, 1e-8) < design.n_terms:
        raise InputError(
            f"A sample of {len(used):,} rows cannot determine every coefficient. Leave out the "
            "feature that has rare categories."
        )
    span = Projection.onto(columns)
    # The coefficient is this combination of those of Q.
    wanted = design.conversion.matrix[term] @ design.r_inverse
    mix = np.linalg.solve((span.matrix.T @ columns).T, wanted) * fit.inference.noise
    timeline, points = fit.inference.timeline, design.observations.take(used)
    names = tuple(name for name in _groupings(fit) if points.column(name).nunique() > 1)
    groupings = [Grouping(name, group_codes(points.column(name))) for name in names]
    work = len(used) * (design.n_terms**2 + 100) + _WORK_OF_A_GROUPING * len(groupings)
    samples = min(samples, max(int(_MOST_WORK / work), _FEWEST_SAMPLES))
    times = np.argsort(timeline.order, kind="stable")[cases] if timeline else cases
    features = [points.inputs[each.name] for each in points.numeric]
    series, truth = Series(span, np.argsort(times)), float(fit.estimates[term])
    if timeline and len(used) == design.n_cases:
        series = replace(series, steps=timeline.steps)  # with its gaps, and the seams of a panel
    found = Coverage(len(used), samples, names, {}, {})
    for name, errors in _errors(fit, term, used, span, series, groupings, random, samples):
        progress(len(found.textbook) / len(SCENARIOS))
        known = series if timeline or name == "correlated" else None
        fixed = FixedColumns(span, mix, truth, features, groupings, known)
        found.textbook[name], found.automatic[name] = fixed.intervals(errors)
    return found


def _groupings(fit: Fit) -> tuple[str, ...]:
    """Return the columns of groups that automatic errors allow for, whichever kind the fit has."""
    design, choice = fit.design, fit.model.errors
    if choice.kind == "classical":
        design = with_structure(design, replace(choice, kind="auto"))
    return design.observations.structure.groups


def _errors(
    fit: Fit,
    term: int,
    used: Indices,
    span: Projection,
    series: Series,
    groupings: list[Grouping],
    random: np.random.Generator,
    samples: int,
) -> Iterator[tuple[str, Floats]]:
    """Yield each scenario's errors in units of σ, a row for each sample.

    Correlation runs in time, and the other faults run along the term.
    """
    shape, x = (samples, len(used)), fit.design.matrix[used, term]
    own = fit.rows["standardised"].fillna(1).to_numpy()[used]
    # One draw scales all the residuals of a group, so they stay as alike as they are.
    draws = groupings[0].codes if groupings else np.arange(len(used))
    yield AS_IN_THE_DATA, random.standard_normal(shape)[:, draws] * own
    place = 2 * (x - x.min()) / (np.ptp(x) or 1) - 1
    bend = place**2 - span.part_of(place**2)  # so that the coefficient's truth stays as it is
    for name, violation in VIOLATIONS.items():
        order = series.order if name == "correlated" else np.argsort(x, kind="stable")
        yield name, violation.draw(random, shape)[:, np.argsort(order)] + violation.bend * bend
