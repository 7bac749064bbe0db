"""Predictions, on the page and as a file."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.arrays import Mask
from core.design import named_rows, row_numbers
from core.explain import overdispersion_note, predict_rows, rate_sentence, spread_note
from core.export import predictions_csv
from core.models import Fit
from core.reading import NewRows
from core.wording import counted, listing, number, percentage

from ...browser import download_button
from ...kit import intervals, markdown, show
from ...state import derived

MOST_LISTED, _MOST_WARNINGS = 100, 5


@derived(entries=2)
def predicted(rows: NewRows, fit: Fit, level: float) -> pd.DataFrame:
    return predict_rows(fit, rows.frame, level)


def download(
    fit: Fit, written: pd.DataFrame, is_used: Mask, predictions: pd.DataFrame, level: float
) -> None:
    """Offer the file. Rows come back whole, since a name or an ID tells whose each one is."""
    others = listing(written.columns[~is_used])
    label = "Include unused columns"
    if others and not st.checkbox(
        label, True, help=markdown(others), key=f"predictions with {others}"
    ):
        written = written.loc[:, is_used]
    with st.container(key="captioned_predictions"):
        download_button(
            "Download predictions",
            partial(predictions_csv, fit, written, predictions, level),
            "predictions.csv",
            icon=":material/download:",
        )
        if others:
            show.caption(f"It holds {listing([*written.columns, 'the predictions'], most=12)}.")


def answer(fit: Fit, row: pd.Series, level: float) -> None:
    if not np.isnan(row["prediction"]):
        shown = _in_words(row.to_frame().T, fit, level).iloc[0].drop("Note")
        show.metrics(shown[shown != "undefined"].to_dict())
    if note := row["note"].removeprefix("Not the exact fit.").strip():  # the page opens with that
        show.warning(note)


def results(
    fit: Fit, rows: pd.DataFrame, predictions: pd.DataFrame, level: float, is_typed: bool
) -> None:
    spec, said = fit.design.spec, meaning(fit, predictions)
    if is_typed and spec.size is not None and predictions["prediction"].notna().all():
        said = f"{rate_sentence(fit, predictions.iloc[0], rows[spec.size].iloc[0])} {said}"
    show.sentence(said)
    if not is_typed:
        tally(predictions)
        first = predictions.head(MOST_LISTED)
        listed = pd.concat(
            [rows.loc[first.index, spec.needed_to_predict], _in_words(first, fit, level)], axis=1
        )
        show.table(listed.set_axis(row_numbers(first.index).rename("Row")))


def _in_words(predictions: pd.DataFrame, fit: Fit, level: float) -> pd.DataFrame:
    title = fit.target.prediction_label
    shown = {title: [number(value, 5) for value in predictions["prediction"]]}
    for prefix, kind in (("", "confidence"), ("prediction_", "prediction")):
        if f"{prefix}lower" in predictions:
            ends = predictions[f"{prefix}lower"], predictions[f"{prefix}upper"]
            is_counted = kind == "prediction" and fit.family.outcome == "count"
            written = [*map(_counted_range, *ends)] if is_counted else intervals(*ends, digits=5)
            shown[f"{percentage(level, 2)} {kind} interval"] = written
    return pd.DataFrame(shown, predictions.index).assign(Note=predictions["note"])


def _counted_range(lower: float, upper: float) -> str:
    """Return the limits of a count, or of a share, with no decimals that it lacks."""
    return "undefined" if np.isnan(lower + upper) else f"{number(lower, 3)} to {number(upper, 3)}"


def meaning(fit: Fit, predictions: pd.DataFrame) -> str:
    target, said = fit.target, []
    if target.is_transformed:
        said.append(
            f"The model is of {target.label}. Turned back, it predicts the {target.centre} of "
            f"{target.name}, not the mean."
        )
    if fit.inference.has_errors:
        is_bare = predictions["lower"].isna() & predictions["prediction"].notna()
        if not is_bare.all():
            said += [
                target.say(fit.family.about_intervals),
                spread_note(fit),
                overdispersion_note(fit),
            ]
        if is_bare.any() and fit.inference.has_blind_spots:
            said.append("A prediction that leans on what only one group shows has no interval.")
    else:
        said.append("This fit has no standard errors, so its predictions have no intervals.")
    return " ".join(filter(None, said))


def tally(predictions: pd.DataFrame) -> None:
    """Show each kind of note once, with its rows."""
    noted = predictions[predictions["note"] != ""]
    kinds = list(noted.groupby("note", sort=False).groups.items())
    for note, rows in kinds[:_MOST_WARNINGS]:
        show.warning(f"{named_rows(rows).capitalize()}: {note}")
    if more := len(kinds[_MOST_WARNINGS:]):
        show.warning(f"The download has {counted(more, 'more such note')}, each beside its rows.")
    made = int(predictions["prediction"].count())
    said = f"{counted(made, 'prediction')} for {counted(len(predictions), 'row')}."
    if len(predictions) > MOST_LISTED:
        said += " The first are listed; the download has all."
    show.caption(said)
