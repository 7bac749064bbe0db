"""CSV files in which users' text cannot become a spreadsheet formula."""

import csv
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ..design import row_numbers
from ..models import Fit, likeliest, sizes_of
from ..progress import watched
from ..spelling import level_name
from ..tables import unique_names
from ..wording import percentage

# Quotation marks do not hold a cell together for a spreadsheet that expects other separators.
_BREAKS = ";\t\r\n"
_SIGNS = "-=+@＝＋－＠"
# Apostrophes are passed over as well, so that two different texts never become the same one.
_PADDING = rf"""(?:['"]|[^\S{_BREAKS}])*"""
_FORMULA_START = re.compile(rf"(?<![^{_BREAKS}])(?={_PADDING}[{_SIGNS}])|^(?={_PADDING}[\t\r\n])")
_MERELY_SIGNED = re.compile(r" *(-+|[-+][$€£¥]?[.,]?\d[\d.,\xa0 ]*([eE][-+]?\d+)?[%$€£¥]?) *")
_CELLS_AT_ONCE = 100_000


def inert(text: str) -> str:
    """Return the text with an apostrophe wherever a spreadsheet could see a formula begin."""
    return text if _MERELY_SIGNED.fullmatch(text) else _FORMULA_START.sub("'", text)


def to_csv(frame: pd.DataFrame) -> bytes:
    """Return CSV with every digit, all text quoted, and the mark by which Excel knows UTF-8."""
    columns = [_inert_column(column) for _, column in watched(frame.items(), frame.shape[1])]
    safe = pd.concat(columns, axis=1, keys=[inert(str(name)) for name in frame.columns])
    height = max(_CELLS_AT_ONCE // safe.shape[1], 1)
    starts = range(0, max(len(safe), 1), height)
    blocks = (
        safe.iloc[at : at + height].to_csv(index=False, header=not at, quoting=csv.QUOTE_NONNUMERIC)
        for at in watched(starts, len(starts))
    )
    return "".join(blocks).encode("utf-8-sig")


def _inert_column(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "fiu":
        return column
    if column.dtype.kind == "M":  # as a whole, or each block would choose its own precision
        return column.astype(str)
    codes, values = pd.factorize(column)
    texts = np.array([*(inert(level_name(value)) for value in values.tolist()), None], object)
    return pd.Series(texts[codes], column.index, object)


def predictions_csv(fit: Fit, rows: pd.DataFrame, predictions: pd.DataFrame, level: float) -> bytes:
    """Return the user's rows beside what `predict_rows` gave, under headings that stand alone."""
    headings = {"prediction": fit.target.prediction_label}
    # Successes are predicted as their column writes them, and not as a share.
    value = replace(fit.target, power=1.0, writing=None).mean_label
    is_plain = fit.family.has_classes or fit.target.centre == "mean"
    centre = value if is_plain else f"the {fit.target.centre} of {value}"
    for prefix, kind, subject in (("", "confidence", centre), ("prediction_", "prediction", value)):
        for end in ("lower", "upper"):
            headings[prefix + end] = (
                f"{end.title()} {percentage(level, 6)} {kind} limit of {subject}"
            )
    ours = predictions.rename(columns=headings | {"note": "Note"})
    if fit.family.is_multiclass:
        ours = _for_each_class(fit, predictions, level)
    if fit.textbook:
        ours = ours.assign(Errors=fit.errors.title)
    names = unique_names([*map(str, rows.columns), *ours.columns])[rows.shape[1] :]
    return to_csv(pd.concat([rows, ours.set_axis(names, axis=1)], axis=1))


def _for_each_class(fit: Fit, predictions: pd.DataFrame, level: float) -> pd.DataFrame:
    """Return the likeliest class, and then each class's probability with its limits."""
    target, limit = fit.target, f"{percentage(level, 6)} confidence limit of"
    columns = {f"Likeliest {target.name}": likeliest(predictions["prediction"])}
    for name in target.classes or ():
        chance = f"P({target.name} = {name})"
        columns[chance] = predictions["prediction", name]
        for end in ("lower", "upper"):
            columns[f"{end.title()} {limit} {chance}"] = predictions[end, name]
    return pd.DataFrame(columns).assign(Note=predictions["note"])


def coefficients_csv(fit: Fit) -> bytes:
    """Return a line for each term, without columns that this fit lacks, such as p-values."""
    table = fit.coefficients.dropna(axis=1, how="all")
    if fit.inference.has_errors and (fit.family.is_least_squares or fit.textbook):
        table = table.assign(errors=fit.errors.title)
    if fit.inference.has_own_df:
        table = table.join(fit.degrees_of_freedom)
    if fit.textbook:
        table = table.join(
            fit.textbook.coefficients.drop(columns="estimate").add_prefix("textbook_")
        )
    if (title := fit.family.link.ratio_title) and fit.inference.has_errors:
        ratio = title.lower().replace(" ", "_")
        headings = [ratio, f"{ratio}_lower", f"{ratio}_upper"]
        table[headings] = fit.odds_ratios.to_numpy()
    return to_csv(table.reset_index())


def rows_csv(fit: Fit) -> bytes:
    """Return a line for each row that was fitted. Our headings give way to the target's name."""
    observations = fit.design.observations
    observed, spec = observations.target.observed_label, observations.spec
    theirs, ours = {observed: observations.y}, {"fitted": fit.fitted, "residual": fit.residuals}
    if fit.family.is_multiclass:
        theirs = {observed: np.take(fit.fitted.columns, observations.y.astype(int))}
        chances = {f"P({observed} = {name})": each for name, each in fit.fitted.items()}
        ours = {"likeliest": likeliest(fit.fitted), **chances}
    if (sizes := sizes_of(observations)) is not None:
        theirs[str(spec.size)] = sizes
    if spec.weights is not None and observations.weights is not None:
        trials = 1.0 if observations.trials is None else observations.trials
        ours["weight"] = observations.weights * observations.weight_unit / trials
    if observations.counts is not None:
        ours["count"] = observations.counts.astype(np.int64)
    row, *headings = unique_names([*theirs, "row", *ours])[len(theirs) :]
    columns = {row: row_numbers(observations.index)} | theirs
    columns |= dict(zip(headings, ours.values(), strict=True))
    return to_csv(pd.DataFrame({name: np.asarray(each) for name, each in columns.items()}))
