"""Several models, fitted and compared as far as they can be, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from core import InputError
from core.arrays import Floats
from core.comparing import Comparison, compare
from core.explain import FLATTERED, comparison_notes, comparison_sentences
from core.models import Fit
from core.progress import Progress, quietly
from core.tables import Table
from core.wording import decimals, number, p_value

from ...state import Source, course, derived
from ...state.kept import Kept, free_name

_SHARES = {
    "R²": "r_squared",
    "Adjusted R²": "adj_r_squared",
    "McFadden’s R²": "mcfadden_r_squared",
    "Deviance explained": "deviance_share",
}


@dataclass(frozen=True, eq=False)
class Lineup:
    """Named fits, with their table and all that is said of them."""

    names: list[str]
    fits: list[Fit]
    table: pd.DataFrame
    sentences: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def line_up(source: Source, models: Sequence[Kept]) -> Lineup:
    codes, followed = tuple(model.code for model in models), course.current().name
    return _lined_up(source.table, codes, followed, source=source, models=models)


@derived(doing="Fitting and validating each model")
def _lined_up(
    _: Table,
    codes: tuple[str, ...],
    followed: str,  # the course, which decides the errors of a model that has none of its own
    *,
    source: Source,
    models: Sequence[Kept],
    progress: Progress = quietly,
) -> Lineup:
    fitted, fits, notes = list[Kept](), [], []
    for model in models:
        try:
            fits.append(model.bench(source).fit)
        except InputError as error:
            notes.append(f"“{model.name}” cannot be fitted. {error}")
        else:
            fitted.append(replace(model, name=free_name(model.name, fitted)))
            if "selected" in model.model:
                notes.append(f"“{model.name}”: {FLATTERED}")
    if not fits:
        return Lineup([], [], pd.DataFrame(), notes=notes)
    names = [model.name for model in fitted]
    if len({model.group for model in fitted}) > 1:
        apart = "These models are of different rows, so no figure can rank them."
        return Lineup(names, fits, _table(fits, names, {}), notes=[apart, *notes])
    found = _compared(fits, names, progress)
    return replace(found, notes=[*found.notes, *notes])


def _compared(fits: list[Fit], names: list[str], progress: Progress) -> Lineup:
    if len(fits) < 2:
        return Lineup(names, fits, _table(fits, names, {}))
    try:
        found = compare(fits)
        validation = found.validation_errors(progress=progress)
    except InputError as error:
        return Lineup(names, fits, _table(fits, names, {}), notes=[str(error)])
    notes = [
        *comparison_notes(found),
        f"Errors are {found.error_title.lower()}; validation is by {found.method}.",
    ]
    if np.isnan(validation).any():
        notes.append("A dash means that, with some rows held out, the rest could not predict them.")
    if np.isinf(validation).any():
        notes.append("An error of ∞ means that some row was given no finite prediction.")
    table = _table(found.fits, names, _ranks(found, validation))
    return Lineup(
        [*names], found.fits, table, comparison_sentences(found, names, validation), notes
    )


def _ranks(found: Comparison, validation: Floats) -> dict[str, list[str]]:
    table, test = found.table, found.test_errors
    ranks = {"AIC": table["aic"], "BIC": table["bic"], "Validation error": validation}
    rows = {
        name: _marked(values)
        for name, values in (ranks | ({} if test is None else {"Test error": test})).items()
    }
    if accuracies := found.test_accuracies:
        rows["Test accuracy"] = [_or_dash(decimals(each)) for each in accuracies]
    if table["p_value"].notna().any():
        symbols = ("F" if fit.design.spec.estimates_scale else "χ²" for fit in found.fits)
        symbol = " or ".join(dict.fromkeys(symbols))
        if any(fit.textbook for fit in found.fits[1:]):
            symbol = "Wald’s F"  # which is the textbook's, where the errors are
        rows[f"{symbol} against the one before"] = [
            _or_dash(number(each)) for each in table["statistic"]
        ]
        rows["Its p-value"] = [_or_dash(p_value(each)) for each in table["p_value"]]
    return rows


def _marked(values: Floats) -> list[str]:
    """Return the values as text. The least is marked, but only if all are known."""
    least = np.min(values)
    return [
        f"{number(each, 5)} (least)" if each == least else _or_dash(number(each, 5))
        for each in values
    ]


def _table(fits: Sequence[Fit], names: Sequence[str], ranks: dict[str, list[str]]) -> pd.DataFrame:
    terms = pd.DataFrame({name: _estimates(fit) for name, fit in zip(names, fits, strict=True)})
    terms = terms.reindex(
        [*dict.fromkeys(label for fit in fits for label in fit.coefficients.index)]
    )
    rows = {}
    if len({fit.family for fit in fits}) > 1:
        rows["Family"] = [fit.family.called for fit in fits]
    if len({fit.target.mean_label for fit in fits}) > 1:
        rows["Target"] = [fit.target.mean_label for fit in fits]
    rows["Errors, in brackets"] = ["–" if fit.model.penalty else fit.errors.title for fit in fits]
    rows["Rows"] = [f"{fit.design.n_cases:,}" for fit in fits]
    if all(fit.family.is_least_squares for fit in fits):
        rows["RSS"] = [number(fit.summary.rss, 6) for fit in fits]
    for title, name in _SHARES.items():
        shares = [_share(fit, name) for fit in fits]
        if set(shares) != {"–"}:
            rows[title] = shares
    figures = pd.DataFrame.from_dict(rows | ranks, orient="index", columns=[*names])
    return pd.concat([terms.fillna(""), figures]).rename_axis("Term")


def alone_and_together(lineup: Lineup) -> pd.DataFrame:
    """Return a row for each term, from a model of each feature alone and then one of them all."""
    *singles, whole = lineup.fits
    figures = lineup.table.loc[lineup.table.index.isin([*_SHARES, "Validation error"])]
    parts = [
        pd.DataFrame({"Alone": _estimates(fit), "All together": _estimates(whole)})
        .loc[[each for each in fit.coefficients.index if not each.endswith("(Intercept)")]]
        .assign(**{f"{title}, alone": value for title, value in figures[name].items()})
        for name, fit in zip(lineup.names, singles, strict=False)
    ]
    return pd.concat(parts).fillna("").rename_axis("Term")


def _share(fit: Fit, name: str) -> str:
    value = getattr(fit.summary, name)
    if np.isnan(value) or name not in fit.family.headlines:
        return "–"
    is_uncentred = fit.family.is_least_squares and not fit.design.spec.intercept
    return f"{decimals(value)} (uncentred)" if is_uncentred else decimals(value)


def _estimates(fit: Fit) -> pd.Series:
    table = fit.coefficients
    errors = ["" if np.isnan(each) else f" ({number(each, 3)})" for each in table["std_error"]]
    return table["estimate"].map(number) + errors


def _or_dash(text: str) -> str:
    return "–" if text == "undefined" else text
