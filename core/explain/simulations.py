"""What a simulation shows, in sentences."""

import pandas as pd

from ..demos import MIDDLE, SLOPE, VIOLATIONS, Coverage, Simulation
from ..wording import decimals, number, percentage


def sample_sentence(simulation: Simulation) -> str:
    errors, residuals = simulation.first["error"], simulation.first["residual"]
    return (
        "Errors are misses from the truth, which real data never shows; residuals are misses from "
        f"the fit. Here the errors sum to {number(errors.sum(), 3)} and their squares to "
        f"{number(errors @ errors)}; the residuals sum to 0 and their squares to "
        f"{number(residuals @ residuals)}."
    )


def coverage_sentence(simulation: Simulation) -> str:
    experiment, slopes = simulation.experiment, simulation.slopes
    gap = slopes.coverage - experiment.level
    if abs(gap) <= simulation.chance:
        verdict = "within chance of"
    else:
        verdict = "more than" if gap > 0 else "short of"
    return (
        f"{slopes.covers.sum():,} of {experiment.samples:,} intervals cover the true slope: "
        f"{percentage(slopes.coverage, 3)}, {verdict} the "
        f"{percentage(experiment.level, 3)} promised."
    )


def spread_sentence(simulation: Simulation) -> str:
    slopes = simulation.slopes.estimates
    return (
        f"The slopes average {decimals(slopes.mean(), 3)} (the truth is {number(SLOPE)}) with "
        f"standard deviation {number(simulation.slopes.spread, 3)} (theory says "
        f"{number(simulation.slope_sd, 3)})."
    )


def violation_table(simulations: list[Simulation]) -> pd.DataFrame:
    rows = {
        VIOLATIONS[each.experiment.violation].title: {
            "Mean slope": decimals(each.slopes.estimates.mean(), 3),
            "Its std. deviation": number(each.slopes.spread, 3),
            "Mean half-width": number(each.slopes.margins.mean(), 3),
            "Covers the slope": percentage(each.slopes.coverage, 3),
            f"Covers the mean at x = {number(MIDDLE)}": percentage(each.middles.coverage, 3),
        }
        for each in simulations
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Broken")


def own_coverage_sentence(found: Coverage, scenario: str) -> str:
    textbook, automatic = found.textbook[scenario], found.automatic[scenario]
    return (
        f"{found.titles[scenario]}: the textbook 95% interval holds the truth in "
        f"{percentage(textbook.coverage, 2)} of {found.samples:,} samples, and the automatic one "
        f"in {percentage(automatic.coverage, 2)}."
    )


def own_coverage_table(found: Coverage) -> pd.DataFrame:
    rows = {
        title: {
            "Textbook covers": percentage(found.textbook[name].coverage),
            "Automatic covers": percentage(found.automatic[name].coverage),
            "Textbook half-width": number(found.textbook[name].margins.mean(), 3),
            "Automatic half-width": number(found.automatic[name].margins.mean(), 3),
        }
        for name, title in found.titles.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Errors")
