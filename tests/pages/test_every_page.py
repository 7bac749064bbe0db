"""Whatever the model, no page breaks, and none is a dead end."""

import json
import math

import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from core.tables.examples import examples
from pages._ui.kit import live
from tests.support.awkward_models import AWKWARD_MODELS, csv
from tests.support.data import CASES, as_csv, mixed_frame
from tests.support.pages import (
    charts,
    components,
    open_page,
    rerun,
    shut_sidebar_doors,
    slide,
    words,
)
from tests.support.server import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
WIDE = (CASES / "models/more-features-than-rows.csv").read_bytes()
EVERY_Q = [f"q{number}" for number in range(1, 14)]
TALLY = csv(
    dose=[*range(6)] * 2, won=[0] * 6 + [1] * 6, n=[19, 16, 11, 7, 2, 0, 1, 4, 9, 13, 18, 20]
)
STEPS = [
    '["fill","Sex","mode(Sex)"]',
    '["column","z","lag(Year) - mean(Year)"]',
    '["add",[["z","1"]]]',
]
MODELS = {name: {"example": name} for name in examples()}
MODELS |= {name: model for name, model in AWKWARD_MODELS.items() if model not in MODELS.values()}
MODELS |= {
    "lasso": {"example": "longley", "penalty": "lasso"},
    "ridge on more terms than rows": {"upload": WIDE, "features": EVERY_Q, "penalty": "ridge"},
    "logistic ridge": {"example": "breast_cancer", "penalty": "ridge", "degree": 2},
    "logistic, no features": {"example": "breast_cancer", "features": ""},
    "logistic, no intercept": {"example": "breast_cancer", "intercept": "false"},
    "logistic, one category": {"upload": as_csv(mixed_frame()), "features": "g"},
    "logistic, many": {"upload": as_csv(mixed_frame()), "features": [*"abgh"], "solver": "adam"},
    "weights": {"example": "penguins", "weights": "Body mass (g)", "weight_power": -1},
    "clusters": {"example": "penguins", "errors": "cluster", "sampling": "own", "samples": 50},
    "counts": {"upload": TALLY, "target": "won", "sampling": "bootstrap", "resamples": 50},
    "counts, linear": {"upload": TALLY, "target": "dose", "residual_view": "rows"},
    "steps and a test set": {
        "example": "penguins",
        "step": STEPS,
        "features": ["z", "Sex"],
        "test": "share",
    },
    "a logistic test set": {"example": "breast_cancer", "test": "last"},
    "no test row can be scored": {
        "example": "penguins",
        "test": "rule",
        "test_rule": 'Species == "Gentoo"',
    },
    "simulated": {"example": "synthetic", "sim_mean": "x - 5", "sim_binary": "true"},
    "presenting": {"example": "loans", "present": "true"},
}
CHECKED = examples()  # by plotly, for a name or a value that it would ignore
REFUSED = {
    "nothing to fit": {"features": "", "intercept": "false"},
    "cannot determine": {"upload": WIDE, "features": EVERY_Q},
    "in every row": {"upload": (CASES / "models/constant-target.csv").read_bytes(), "target": "ph"},
}


def every_page(model):
    first, *rest = PAGES
    app = open_page(first, **model)
    yield first, app
    shut_sidebar_doors(app)
    for page in rest:
        yield page, rerun(app.switch_page(f"pages/{page}.py"))


@pytest.mark.parametrize("name", MODELS)
def test_every_page_shows_something_true_or_leads_on(name):
    for page, app in every_page(MODELS[name]):
        said = words(app)
        assert not any(word in said.split() for word in ("nan", "inf", "None", "nan.")), (
            page,
            said,
        )
        views = [view for player in components(app, "player") for view in player["views"]]
        for figure in (
            (*charts(app), *(view["figure"] for view in views)) if name in CHECKED else ()
        ):
            go.Figure(json.loads(to_json_plotly(figure).replace("currentColor", "black")))
        has_picture = charts(app) or views or components(app, "playground") or page == "lessons"
        assert has_picture or app.main.button or "noisy sine" in said, (page, said)
        if page in ("data", "fit", "descent", "residuals", "predict", "report"):
            assert has_picture, (page, said)


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refused_model_gives_its_reason_and_a_way_back(reason):
    for page, app in every_page(REFUSED[reason]):
        if page in ("fit", "descent", "residuals", "predict", "report"):
            assert reason in words(app), page
            assert "Go back to the starting model" in [button.label for button in app.button]


@pytest.mark.parametrize("name", ["loans", "logistic, many", *AWKWARD_MODELS])
def test_a_slider_has_a_frame_for_each_stop_and_it_is_what_the_server_would_draw(name, monkeypatch):
    def whole(value, pieces):
        if isinstance(value, dict):
            return {key: whole(each, pieces) for key, each in pieces[value["piece"]].items()}
        return [whole(each, pieces) for each in value] if isinstance(value, list) else value

    def sent(kind):
        found = [each.proto for each in app.get("bidi_component")]
        return [json.loads(each.bytes) for each in found if each.component_name.endswith(kind)]

    monkeypatch.setattr(live, "_has_browser", lambda: True)
    monkeypatch.setattr(live, "_SECONDS_A_REEL", math.inf)
    app = shut_sidebar_doors(open_page("lessons", **(MODELS | AWKWARD_MODELS)[name]))
    for page in ("residuals", "likelihood", "basis", "regularisation", "bayes", "logistic"):
        rerun(app.switch_page(f"pages/{page}.py"))
        dials, reels = sent("_dial"), sent("_reel")
        assert len(reels) >= len(dials)
        for dial, reel in zip(dials[:1], reels, strict=False):
            assert {stop for stop, _ in dial["stops"]} - {dial["value"]} <= reel["frames"].keys()
            last = dial["stops"][-1][0]
            slide(app, dial["label"], float(last))
            drawn = {part["key"]: part["content"] for part in sent("_figure") + sent("_words")}
            frame = whole(reel["frames"][last], reel["pieces"])
            assert frame == {key: drawn[key] for key in frame}, page
