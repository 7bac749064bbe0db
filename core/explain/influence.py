"""What a fit leans on, and how far its standard errors can be believed."""

import numpy as np
import pandas as pd

from ..design import Design, named_rows, row_numbers
from ..diagnostics import INFLATED, INFLUENTIAL, Bootstrap, inflation_table, influential_rows
from ..wording import counted, listing, number


def influence_sentence(rows: pd.DataFrame) -> str:
    flagged = influential_rows(rows)
    if flagged.empty and rows["cooks_distance"].isna().all():
        furthest = named_rows(rows["leverage"].nlargest(1).index)
        return (
            "A row pulls on this fit only by the side that it lies on, however far, so there is no "
            f"Cook’s distance. The most leverage is that of {furthest}."
        )
    if flagged.empty:
        strongest = rows["cooks_distance"].nlargest(1)
        return (
            f"No single row steers the fit. The most influential is {named_rows(strongest.index)}, "
            f"with Cook’s distance {number(strongest.iloc[0], 2)}; above {INFLUENTIAL} would count."
        )
    named, advice = (
        listing(row_numbers(flagged.index)),
        "That is a reason to check a row, not to delete it.",
    )
    if len(flagged) == 1:
        return f"Row {named} is influential: leaving it out would move the fit visibly. {advice}"
    return f"Rows {named} are influential: leaving any one out would move the fit visibly. {advice}"


def inflation_sentence(design: Design, factors: pd.Series) -> str:
    table = inflation_table(design, factors).sort_values("each", ascending=False)
    inflated, largest = table.index[table["each"] > INFLATED], table["each"].iloc[0]
    if inflated.empty:
        each = " per coefficient" if table["coefficients"].max() > 1 else ""
        return (
            f"No term nearly repeats the others: the largest factor{each} is "
            f"{number(largest, 3)}, and above {INFLATED} would count."
        )
    return (
        f"{listing(inflated)} can nearly be worked out from the other terms, which makes standard "
        f"errors up to {number(np.sqrt(largest), 2)} times as large. Single coefficients are "
        "shaky; the fitted values are not harmed."
    )


def _drawing_together(result: Bootstrap) -> str:
    """Return how the bootstrap drew rows that belong together."""
    ways = " and ".join(
        f"one whole {each.units.column} at a time"
        if each.units.kind == "groups"
        else f"blocks of {counted(each.length, 'step')} in time"
        for each in result.blocks
    )
    said = f"The bootstrap draws {ways}; the formula takes the rows to be independent."
    if min(each.count for each in result.blocks) < 10:
        said += " With so few to draw on, the bootstrap is itself rough."
    return said


def bootstrap_sentence(result: Bootstrap, term: int) -> str:
    formula = result.fit.coefficients["std_error"].iloc[term]
    label, resampled = result.table.index[term], result.table["std_error"].iloc[term]
    if np.isnan(resampled):
        return (
            f"{label} rests on a single group, so the bootstrap cannot "
            "tell its effect from whatever else sets that group apart, and gives no interval."
        )
    if result.blocks:
        verdict = _drawing_together(result)
    elif result.fit.summary.df_residual < 15:
        verdict = "With so few spare rows the bootstrap has little to draw on, and is itself rough."
    elif resampled > 1.25 * formula:
        cause = "classes that barely overlap" if result.fit.family.has_classes else "uneven spread"
        verdict = f"The formula looks too sure: look for {cause} or an influential row."
    elif resampled < 0.8 * formula:
        verdict = "The formula looks too cautious: the rows that fix this term miss by little."
    else:
        verdict = "They agree, though both take the rows to be independent."
    return (
        f"For {label} the bootstrap gives a standard error of "
        f"{number(resampled, 3)} and the textbook formula {number(formula, 3)}. {verdict}"
    )
