"""How often intervals hold the truth, in many samples on the user's own features."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Indices
from ..design import sample_rows
from ..errors import InputError
from ..models import (
    FEWEST_SPARE_ROWS,
    Fit,
    Projection,
    Series,
    automatic,
    bend_in_spread,
    critical_value,
    hc3,
)
from ..progress import Progress, quietly
from .sampling import VIOLATIONS, Intervals

AS_IN_THE_DATA = "own"
SCENARIOS = {AS_IN_THE_DATA: "Spread as in your data"} | {
    name: "Nothing broken" if name == "none" else each.title for name, each in VIOLATIONS.items()
}
_MOST_ROWS, _MOST_TERMS, _MOST_WORK, _FEWEST_SAMPLES = 2_000, 60, 3e8, 100


@dataclass(frozen=True, eq=False)
class Coverage:
    """Intervals for one coefficient, whose estimate from the real data is taken as the truth."""

    n_rows: int
    samples: int
    textbook: dict[str, Intervals]  # by scenario
    automatic: dict[str, Intervals]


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
    work = len(used) * (design.n_terms**2 + 100)
    samples = min(samples, max(int(_MOST_WORK / work), _FEWEST_SAMPLES))
    timeline, points = fit.inference.timeline, design.observations.take(used)
    times = np.argsort(timeline.order, kind="stable")[cases] if timeline else cases
    features = [points.inputs[each.name] for each in points.numeric]
    series, truth = Series(span, np.argsort(times)), float(fit.estimates[term])
    found = Coverage(len(used), samples, {}, {})
    for name, errors in _errors(fit, term, used, span, series, random, samples):
        progress(len(found.textbook) / len(SCENARIOS))
        estimates = truth + errors @ span.matrix @ mix
        residuals = errors - span.part_of(errors.T).T
        known = series if timeline or name == "correlated" else None
        margins = [_automatic_margin(mix, span, e, known, features) for e in residuals]
        sigmas = np.sqrt(np.sum(residuals**2, axis=1) / span.df)
        usual = critical_value(0.95, span.df) * sigmas * np.linalg.norm(mix)
        found.textbook[name] = Intervals(estimates, usual, truth)
        found.automatic[name] = Intervals(estimates, np.array(margins), truth)
    return found


def _automatic_margin(
    mix: Floats, span: Projection, e: Floats, series: Series | None, features: list[Floats]
) -> float:
    """Return the half-width of the 95% interval that automatic errors give these residuals."""
    errors, covariance = automatic(span, e, series)
    free = span.leverages < 1
    sizes = e[free] / np.sqrt(1 - span.leverages[free])
    if errors.is_textbook and bend_in_spread((each[free] for each in features), sizes):
        covariance = hc3(span, e)
    return critical_value(0.95, covariance.df) * math.sqrt(mix @ covariance.matrix @ mix)


def _errors(
    fit: Fit,
    term: int,
    used: Indices,
    span: Projection,
    series: Series,
    random: np.random.Generator,
    samples: int,
) -> Iterator[tuple[str, Floats]]:
    """Yield each scenario's errors in units of σ, a row for each sample.

    Correlation runs in time, and the other faults run along the term.
    """
    shape, x = (samples, len(used)), fit.design.matrix[used, term]
    own = fit.rows["standardised"].fillna(1).to_numpy()[used]
    yield AS_IN_THE_DATA, random.standard_normal(shape) * own
    place = 2 * (x - x.min()) / (np.ptp(x) or 1) - 1
    bend = place**2 - span.part_of(place**2)  # so that the coefficient's truth stays as it is
    for name, violation in VIOLATIONS.items():
        order = series.order if name == "correlated" else np.argsort(x, kind="stable")
        yield name, violation.draw(random, shape)[:, np.argsort(order)] + violation.bend * bend
