"""Predictions of three or more classes: each one's probability, with its interval."""

import pandas as pd

from core.design import row_numbers
from core.models import Fit, likeliest
from core.wording import decimals, number, percentage

from ...kit import intervals, show
from ...kit.figures.classes import bars_figure
from . import panels

_BAR_HEIGHT, _AXIS_HEIGHT = 24, 60


def answer(fit: Fit, row: pd.Series, level: float) -> None:
    chances = row["prediction"].astype(float)
    if chances.notna().all():
        likely = f"{chances.idxmax()}, {percentage(chances.max())}"
        show.metrics({f"Likeliest {fit.target.name}": likely})
        figure = bars_figure(row, level, _AXIS_HEIGHT + _BAR_HEIGHT * len(chances))
        show.chart(figure.update_layout(margin_t=0), "chances")
    if note := row["note"].item().removeprefix("Not the exact fit.").strip():
        show.warning(note)


def results(
    fit: Fit, rows: pd.DataFrame, predictions: pd.DataFrame, level: float, is_typed: bool
) -> None:
    first_class = predictions.xs(fit.target.say("{baseline}"), axis=1, level=1)
    show.sentence(panels.meaning(fit, first_class))
    if is_typed:
        if first_class["prediction"].notna().all():
            show.table(_by_class(fit, predictions.iloc[0], level))
        return
    panels.tally(first_class.assign(note=predictions["note"]))
    first = predictions.head(panels.MOST_LISTED)
    listed = pd.concat(
        [rows.loc[first.index, fit.design.spec.features], _by_row(fit, first)], axis=1
    )
    show.table(listed.set_axis(row_numbers(first.index).rename("Row")))
    if fit.inference.has_errors:
        show.caption(f"Each probability has its {percentage(level, 2)} interval in brackets.")


def _by_class(fit: Fit, row: pd.Series, level: float) -> pd.DataFrame:
    chances, lower, upper = (row[part].astype(float) for part in ("prediction", "lower", "upper"))
    table = pd.DataFrame({"Probability": chances.map(number)}).rename_axis(fit.target.name)
    if lower.notna().any():
        table[f"{percentage(level, 2)} confidence interval"] = intervals(lower, upper, 3)
    return table


def _by_row(fit: Fit, predictions: pd.DataFrame) -> pd.DataFrame:
    shown = {"Likeliest": likeliest(predictions["prediction"]).fillna("–")}
    for name in fit.target.classes or ():
        own = predictions.xs(name, axis=1, level=1)
        shown[f"P({name})"] = own.apply(_with_interval, axis=1)
    return pd.DataFrame(shown)


def _with_interval(row: pd.Series) -> str:
    chance, lower, upper = (decimals(row[part], 3) for part in ("prediction", "lower", "upper"))
    if pd.isna(row["lower"]):
        return "–" if pd.isna(row["prediction"]) else chance
    return f"{chance} ({lower} to {upper})"
