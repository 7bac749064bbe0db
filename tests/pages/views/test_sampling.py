import numpy as np
import pytest
from scipy import stats

from core.demos.sampling import VIOLATIONS, Experiment, simulate
from tests.support.awkward_models import AWKWARD_MODELS, HOSTILE_X
from tests.support.pages import charts, open_page, rerun, traces, widget, words


def test_the_preset_puts_a_thousand_errors_in_thirty_bins_under_the_density():
    app = open_page("sampling", sample_rows=12)
    rerun(widget(app, "selectbox", "Preset").set_value("errors"))
    bars, curve, _ = traces(app, 2)
    centres, heights = bars["x"], bars["y"]
    counts = heights * (centres[1] - centres[0]) * 1000
    assert len(counts) == 30 and counts == pytest.approx(counts.round())
    assert counts.sum() == pytest.approx(1000)
    assert curve["y"] == pytest.approx(stats.norm.pdf(curve["x"], 0, 0.1))
    assert curve["name"] == "N(0, 0.1²)"


def test_one_sample_sets_errors_beside_residuals():
    errors, residuals = (trace["y"] for trace in traces(open_page("sampling"), 1))
    assert residuals.sum() == pytest.approx(0, abs=1e-9) and abs(errors.sum()) > 0.1
    assert residuals @ residuals < errors @ errors


@pytest.mark.parametrize("violation", VIOLATIONS)
def test_many_samples_count_the_intervals_that_cover(violation):
    app = open_page("sampling", sampling="many", violation=violation, sample_seed=4)
    covers = simulate(Experiment(violation=violation, seed=4)).slopes.covers
    assert f"{covers.sum():,} of 1,000 intervals cover the true slope" in words(app)
    assert VIOLATIONS[violation].effect in words(app)
    covering, missing, _ = traces(app, 1)
    ends = covering["y"].reshape(-1, 3)
    assert np.all((ends[:, 0] <= 0.5) & (ends[:, 1] >= 0.5)) and len(ends) == covers[:100].sum()
    assert missing["name"] == f"Miss: {100 - len(ends)}"


def test_a_link_sets_the_sizes_and_a_bad_one_is_reported():
    sizes = {"sample_rows": 5, "sample_sigma": 0.001, "samples": 20, "sample_level": 0.8}
    said = words(open_page("sampling", sampling="many", **sizes))
    assert "of 20 intervals" in said and "the 80% promised" in said and "same 5 values" in said
    assert "samples=99999999 does not fit" in words(open_page("sampling", samples=99999999))


def test_the_bootstrap_doubts_the_formula_on_engel():
    said = words(open_page("sampling", example="engel", sampling="bootstrap"))
    assert "textbook formula 0.0144. The formula looks too sure" in said


@pytest.mark.parametrize("name", AWKWARD_MODELS)
def test_the_bootstrap_withstands_an_awkward_model(name):
    app = open_page("sampling", **AWKWARD_MODELS[name], sampling="bootstrap")
    assert not app.error
    if name in ("exact", "two rows", "as many coefficients as rows"):
        assert "The fit is exact, so every resample" in words(app)
    else:
        assert "the bootstrap gives a standard error of" in words(app)
        assert "of undefined" not in words(app)
    assert ("resamples are left out" in words(app)) == (name in ("leverage 1", "several features"))
    assert (HOSTILE_X in words(app)) == (name == "hostile names")


def test_a_bootstrap_of_many_rows_agrees_with_the_formula():
    app = open_page("sampling", example="synthetic", size=30_000, sampling="bootstrap")
    assert "They agree" in words(app)
    rerun(widget(app, "selectbox", "Coefficient of").set_value("(Intercept)"))
    assert "For (Intercept) the bootstrap" in words(app)


def test_a_logistic_model_keeps_the_simulations_and_has_a_bootstrap():
    assert len(charts(open_page("sampling", example="breast_cancer"))) == 4
    app = open_page("sampling", example="breast_cancer", sampling="bootstrap")
    assert "textbook formula 0.101. They agree" in words(app)


def test_a_broken_assumption_changes_the_verdict_and_goes_into_the_link():
    app = open_page("sampling")
    rerun(widget(app, "segmented_control", "View").set_value("many"))
    assert "within chance of the 95% promised" in words(app)
    rerun(widget(app, "selectbox", "Assumption to break").set_value("correlated"))
    assert "short of the 95% promised" in words(app)
    assert words(open_page("sampling", **app.query_params)) == words(app)
    app.session_state["every violation"] = True
    (table,) = (each.proto.body for each in rerun(app).get("html") if "<table" in each.proto.body)
    assert table.partition("</thead>")[2].count("<tr>") == 6
