"""Whatever the model, no page breaks, and none is a dead end."""

import pytest

from core.tables.examples import examples
from tests.support.awkward_models import AWKWARD_MODELS
from tests.support.data import CASES, as_csv, mixed_frame
from tests.support.pages import open_page, rerun, words
from tests.support.server import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
WIDE = (CASES / "models/more-features-than-rows.csv").read_bytes()
EVERY_Q = [f"q{number}" for number in range(1, 14)]
MODELS = {name: {"example": name} for name in examples()} | AWKWARD_MODELS
MODELS |= {
    "lasso": {"example": "longley", "penalty": "lasso"},
    "ridge on more terms than rows": {"upload": WIDE, "features": EVERY_Q, "penalty": "ridge"},
    "logistic ridge": {"example": "breast_cancer", "penalty": "ridge", "degree": 2},
    "logistic, no features": {"example": "breast_cancer", "features": ""},
    "logistic, no intercept": {"example": "breast_cancer", "intercept": "false"},
    "logistic, one category": {"upload": as_csv(mixed_frame()), "features": "g"},
    "logistic, many": {"upload": as_csv(mixed_frame()), "features": [*"abgh"], "solver": "adam"},
    "presenting": {"example": "loans", "present": "true"},
}
REFUSED = {
    "nothing to fit": {"features": "", "intercept": "false"},
    "cannot determine": {"upload": WIDE, "features": EVERY_Q},
    "in every row": {"upload": (CASES / "models/constant-target.csv").read_bytes(), "target": "ph"},
}


def every_page(model):
    app = open_page(**model)
    for page in PAGES:
        yield page, rerun(app.switch_page(f"pages/{page}.py"))


@pytest.mark.parametrize("name", MODELS)
def test_every_page_shows_something_true_or_leads_on(name):
    for page, app in every_page(MODELS[name]):
        said = words(app)
        assert not any(word in said.split() for word in ("nan", "inf", "None", "nan.")), (
            page,
            said,
        )
        has_picture = app.get("plotly_chart") or app.get("bidi_component") or page == "lessons"
        assert has_picture or app.main.button or "noisy sine" in said, (page, said)
        if page in ("data", "fit", "descent", "residuals", "predict", "report"):
            assert has_picture, (page, said)


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refused_model_gives_its_reason_and_a_way_back(reason):
    for page, app in every_page(REFUSED[reason]):
        if page in ("fit", "descent", "residuals", "predict", "report"):
            assert reason in words(app), page
            assert "Go back to the starting model" in [button.label for button in app.button]
