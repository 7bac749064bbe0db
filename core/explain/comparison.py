"""Which model the evidence favours."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..comparing import Comparison, Selection
from ..models import Fit, Test, lack_of_fit, model_test, test_in_words
from ..wording import counted, listing, number

FLATTERED = (
    "The features were chosen by a search on these rows, which flatters p-values and intervals."
)
_OVERSTATED = "AIC and validation take the rows to be independent, and so overstate that."
_CLEAR_GAP = 2  # in AIC


def comparison_sentences(found: Comparison, names: Sequence[str], validation: Floats) -> list[str]:
    """Return the verdict first, and then the other evidence."""
    said = []
    for at, test in enumerate(found.tests):
        if test and not np.isnan(test.p_value):
            small, large = sorted((at - 1, at), key=lambda each: found.fits[each].design.n_terms)
            said.append(_nested(test, names[small], names[large], found.fits[large]))
    if found.keeps_rows_together:
        ranking = _validated_ranking(names, validation, found.method)
    else:
        ranking = _ranking(found.table["aic"].to_numpy(), names, validation)
    on_test = np.full(1, np.nan) if found.test_errors is None else found.test_errors
    is_scored = not np.isnan([*on_test, *validation]).any()
    if is_scored and on_test.argmin() != validation.argmin():
        ranking += f" On the test set, “{names[int(on_test.argmin())]}” does best."
    if found.keeps_rows_together:
        return [ranking, *said]
    if any(fit.errors.allows_for_runs for fit in found.fits):
        if len(said) != 1:
            advice = "go by the tests" if said else "AIC is only a rough guide"
            said.insert(0, f"These rows are not independent, so {advice}.")
        return [*said, f"{ranking} {_OVERSTATED}"]
    return [ranking, *said]


def comparison_notes(found: Comparison) -> list[str]:
    """Return what had to be done to make the figures comparable, and what could not be."""
    notes = []
    if found.lost_rows:
        notes.append(
            f"Gaps give these models different rows, so each is refitted on the "
            f"{found.fits[0].design.n_cases:,} that they share; that is up to "
            f"{counted(found.lost_rows, 'row')} fewer than on Fit."
        )
    if found.mixes_scales:
        notes.append(_on_scales(found))
    unranked = [
        fit for fit, aic in zip(found.fits, found.table["aic"], strict=True) if np.isnan(aic)
    ]
    if found.mixes_outcomes:
        notes.append("A count has a probability and a number a density, so AIC cannot rank these.")
    elif any(np.isfinite(fit.summary.aic) and not fit.design.is_exact for fit in unranked):
        notes.append("Where the target is 0, a power of it gives no likelihood, and so no AIC.")
    if not found.is_weighted_alike:
        notes.append("The weights differ, so validation and test errors count every row alike.")
    if not found.keeps_rows_together and (groups := _groups_in(found.fits)):
        notes.append(
            f"Not every model can predict a new {groups[0]}, so validation is of new rows from "
            "those that it has seen."
        )
    if found.fits[0].design.spec.counts and not found.keeps_rows_together:
        notes.append(
            "Validation takes each counted case on its own, so a row's cases can be split."
        )
    if any(fit.model.penalty for fit in found.fits):
        notes.append(
            "A penalised model has no AIC, BIC or test. A chosen λ flatters its validation."
        )
    return notes


def _groups_in(fits: Sequence[Fit]) -> list[str]:
    return [name for fit in fits for name in fit.design.observations.structure.groups]


def _on_scales(found: Comparison) -> str:
    targets = [fit.target for fit in found.fits]
    scales = listing(dict.fromkeys(target.linear_label for target in targets))
    said = (
        f"These are models of {scales}. AIC, BIC and the errors are all put on the scale of the "
        "target itself; coefficients and R² are not, and cannot be compared."
    )
    if any(target.is_transformed for target in targets):
        said += " A model of a log or a power is scored by the median that it predicts."
    return said


def selection_sentence(found: Selection) -> str:
    """Return which size is advised and why, with validation's choice if that was not the reason."""
    table, size = found.table, found.advised
    chosen = [*table.at[size, "features"], *map(" × ".join, table.at[size, "interactions"])]
    if found.validated is not None and found.exact is None:
        lowest, advised = table["validation"].idxmin(), listing(chosen, most=12)
        said = f"By {found.method}, the error is least at size {lowest}"
        if lowest != size:
            said += f", but its lead could be chance. So choose size {size}"
        return (
            f"{said}: {advised or 'no feature at all'}. The other figures take the rows to be "
            "independent, and these are not."
        )
    said = f"BIC is least at size {size}: {listing(chosen, most=12) or 'no feature at all'}."
    if found.exact is not None:
        said = f"The fit is exact at size {size}: {listing(chosen, most=12)}."
    elif table["bic"].isna().all():
        said = "BIC is undefined here."
    if table["validation"].notna().any():
        said += (
            f" By {found.method}, the search predicts best at size {table['validation'].idxmin()}."
        )
    return said


def model_test_sentence(fit: Fit) -> str:
    """Return the test of all the features together in words, or "" if there is none."""
    test = model_test(fit)
    if not test or fit.design.is_exact:
        return ""
    if np.isnan(test.statistic):
        return f"The {fit.errors.title} errors cannot test all the features at once."
    said = f"All the features together: {test_in_words(test)}"
    if fit.textbook and (plain := model_test(fit.textbook)):
        said += f", by {fit.errors.title} errors (textbook: {test_in_words(plain)})"
    return f"{said}."


def lack_of_fit_sentence(fit: Fit) -> str:
    """Return the test for lack of fit in words, or "" if there is none."""
    test = lack_of_fit(fit)
    if not test:
        return ""
    verdict = "are within their own scatter"
    if test.p_value < 0.05:
        verdict = "miss by more than their own scatter explains"
    textbook = " This takes the errors to be even and independent." if fit.textbook else ""
    return (
        f"Lack of fit: {test_in_words(test)}. Where rows have the same features, their means "
        f"{verdict}.{textbook}"
    )


def _validated_ranking(names: Sequence[str], validation: Floats, method: str) -> str:
    caution = "AIC and BIC take the rows to be independent, and these are not."
    if np.isnan(validation).any():
        return f"Validation cannot rank these models. {caution}"
    return f"By {method}, “{names[int(validation.argmin())]}” predicts best. {caution}"


def _ranking(aic: Floats, names: Sequence[str], validation: Floats) -> str:
    predicts = "" if np.isnan(validation).any() else names[int(np.nanargmin(validation))]
    if np.isnan(aic).any():
        return (
            f"“{predicts}” validates best." if predicts else "Nothing here can rank these models."
        )
    best, second = np.argsort(aic)[:2]
    gap = aic[second] - aic[best]
    if gap < _CLEAR_GAP:
        said = f"By AIC the evidence cannot choose between “{names[best]}” and “{names[second]}”"
        return f"{said}. “{predicts}” validates best." if predicts else f"{said}."
    lowest = f"“{names[best]}”, which best balances fit and size (AIC lowest by {number(gap, 3)})"
    if predicts in ("", names[best]):
        also = ", and which validates best" if predicts else ""
        return f"The evidence favours {lowest}{also}."
    return f"The evidence is split: “{predicts}” validates better than {lowest}."


def _nested(test: Test, small: str, large: str, fit: Fit) -> str:
    verdict = "fits better than" if test.p_value < 0.05 else "is not clearly better than"
    kind = f", by {fit.errors.title} errors" if fit.textbook else ""
    if test.textbook is not None:
        name = "F" if fit.design.spec.estimates_scale else "χ²"
        kind += f"; the textbook’s {name} is {number(test.textbook)}"
    return f"“{large}” {verdict} “{small}”, which it contains: {test_in_words(test)}{kind}."
