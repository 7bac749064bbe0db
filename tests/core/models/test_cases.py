"""Awkward files and models from end to end: the right numbers, and the cause named."""

import json

import numpy as np
import pytest

from core import InputError, fit_linear, fit_logistic, read_table
from tests.support.data import CASES

EXPECTED = {case["file"]: case for case in json.loads((CASES / "expected.json").read_bytes())}
MODEL_MUST_SAY = {
    "files/missing-question-mark-dot-na.csv": [
        "5 of 24 rows",
        "rain_mm or fertiliser_kg is missing",
    ],
    "files/category-named-none.csv": ["baseline of tutoring is Group"],
    "files/dates-day-first.csv": ["elapsed time: days since 2023-03-02"],
    "models/dummy-trap-and-constant-column.csv": [
        "evening was left out",
        "morning, afternoon and evening always add up to 1",
        "year was left out and gets no coefficient, because it never changes",
    ],
    "models/constant-target.csv": ["ph is 7.1 in every row", "R² is undefined"],
    "models/more-features-than-rows.csv": ["10 rows cannot determine 14", "at most 8 features"],
    "models/no-intercept-r-squared.csv": ["against zero", "worse than predicting the mean"],
    "models/logistic-complete-separation.csv": ["hours splits", "No finite coefficients"],
    "models/logistic-yes-no-target.csv": ["probability that renewed is Yes"],
    "models/gradient-descent-unscaled.csv": ["agree with the exact ones"],
    "files/infinite-values-unnamed-index.csv": ["3 of 18 rows", "gain_per_cost is infinite"],
    "models/id-column-as-feature.csv": ["sample_code is different in every row", "Remove it"],
    "models/perfect-fit.csv": ["The fit is exact", "do not apply"],
    "models/single-row-category-leverage-one.csv": [
        "Ferry rests on one row",
        "Row 4 has leverage 1",
    ],
}


def fit_case(case):
    frame = read_table(CASES / case["file"]).frame
    named = [case["target"], *case["features"]]
    target, *features = (frame.columns[name] if isinstance(name, int) else name for name in named)
    options = {key: case[key] for key in ("degree", "intercept", "solver") if key in case}
    fit_model = fit_linear if case["family"] == "linear" else fit_logistic
    return fit_model(frame, target, features, **options)


@pytest.mark.parametrize("name", EXPECTED)
def test_case(name):
    case = EXPECTED[name]
    if case["outcome"] == "refuse":
        with pytest.raises(InputError) as refusal:
            fit_case(case)
        said = str(refusal.value)
    else:
        fit = fit_case(case)
        for field in case.keys() & {"n_used", "r_squared", "deviance"}:
            assert getattr(fit.summary, field) == pytest.approx(case[field], rel=1e-9)
        np.testing.assert_allclose(fit.fitted[:5], case["fitted_head"], rtol=1e-8)
        said = " ".join(fit.notes)
    for words in MODEL_MUST_SAY.get(name, []):
        assert words in said


@pytest.mark.parametrize(
    "name", ["models/years-degree-5.csv", "models/trillions-beside-fractions.csv"]
)
def test_scale_alone_draws_no_warning(name):
    assert fit_case(EXPECTED[name]).notes == ()
