"""Every view of every page holds for a family it never met, and for counts too large to expand."""

import json
import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
import pytest

from pages._ui.state import settings
from tests.support.data import as_csv
from tests.support.gamma import claims, registered
from tests.support.pages import charts, components, each_view, metrics, words

CHOOSERS = {
    "data": [settings.DATA_VIEW],
    "fit": [settings.FIT_VIEW],
    "descent": [settings.RACE],
    "residuals": [settings.RESIDUAL_VIEW],
    "predict": [],
    "compare": [settings.COMPARE],
    "check": [settings.CHECK_VIEW],
    "playground": [],
    "likelihood": [settings.DERIVATION, settings.LIKELIHOOD_VIEW],
    "sampling": [settings.SAMPLING],
    "basis": [settings.BASIS_VIEW],
    "regularisation": [settings.SHRINK_VIEW],
    "bayes": [settings.BAYES_VIEW],
    "logistic": [settings.LOGISTIC_VIEW],
    "report": [],
}
QUICK = {"samples": 20, "resamples": 50, "steps": 20}
OF_CLASSES = re.compile(r"(?i).{0,60}(?:probabilit|odds|log-loss|logistic|\bclass|mcfadden).{0,30}")
BROKEN = re.compile(r"\b(nan|inf|None)\b(?!:)")
# No machine could hold a number for each of these cases.
TALLY = pd.DataFrame(
    {
        "dose": [1, 1, 2, 2, 4, 4],
        "won": [0, 1, 0, 1, 0, 1],
        "y": [1.5, 2.5, 2.0, 4.0, 5.5, 6.0],
        "n": [n * 10**12 for n in (12, 3, 9, 7, 2, 11)],
    }
)


NOISES = [
    {"target": "cost", "family": "laplace"},
    {"target": "events", "family": "poisson", "exposure": "w"},
    {"target": "events", "family": "negative_binomial"},
    {"target": "wins", "family": "binomial", "trials": "tries"},
    {"target": "group", "family": "softmax"},
]


def views_of(page):
    return [{each.name: view} for each in CHOOSERS[page] for view in each.options] or [{}]


def all_said(app):
    figures = [*charts(app), *(v for p in components(app, "player") for v in p["views"])]
    titles = re.findall(r'"(?:text|name)": "(.*?)"', json.dumps(figures, default=lambda _: 0))
    return " ".join([words(app), *metrics(app), *metrics(app).values(), *titles])


def every_view(page, frame, **model):
    views = views_of(page)
    for view, app in zip(views, each_view(page, views, upload=as_csv(frame), **model), strict=True):
        yield view, app, all_said(app)


@pytest.mark.parametrize("page", CHOOSERS)
def test_a_gamma_model_is_never_taken_for_a_logistic_one(page):
    model = {"target": "cost", "features": ["age", "group"], "family": "gamma"}
    with registered():
        for view, app, said in every_view(page, claims(), **model, **QUICK):
            assert not BROKEN.search(said) and not app.error, (view, said)
            assert page == "logistic" or not OF_CLASSES.findall(said), view


@pytest.mark.parametrize("target", ["y", "won"])
@pytest.mark.parametrize("page", CHOOSERS)
def test_trillions_of_cases_cost_what_their_rows_cost(page, target):
    model = {"target": target, "features": "dose", "counts": "n"}
    for view, app, said in every_view(page, TALLY, **model, **QUICK):
        assert not BROKEN.search(said) and not app.error, (view, said)


@pytest.mark.parametrize("page", CHOOSERS)
def test_each_noise_meets_each_page(page):
    """The views are dealt among the noises, so that each of both is seen at least once."""
    frame, random = claims(rows=60), np.random.default_rng(1)
    frame["events"] = random.poisson(frame["cost"] / 400)
    frame["tries"] = frame["n"] + 5
    frame["wins"] = random.binomial(frame["tries"], frame["age"] / 100)
    views = views_of(page)
    pairs = islice(zip(cycle(NOISES), cycle(views)), max(len(NOISES), len(views)))
    made = [noise | view for noise, view in pairs]
    opened = each_view(page, made, upload=as_csv(frame), features="age", **QUICK)
    for choices, app in zip(made, opened, strict=True):
        said = all_said(app)
        assert not BROKEN.search(said) and not app.error, (choices, said)
        assert app.session_state["choices"]["family"] == [choices["family"]]
