import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.support.data import CASES, as_csv, example, mixed_frame
from tests.support.descent import frames_of, textbook_matrix
from tests.support.gamma import claims, registered
from tests.support.pages import (
    charts,
    components,
    metrics,
    open_page,
    rerun,
    shut_sidebar_doors,
    widget,
    words,
)
from tests.support.uneven import uneven_frame

LOANS = example("loans")
SEPARATED = (CASES / "models/logistic-complete-separation.csv").read_bytes()


def playback(app):
    (player,) = components(app, "player")
    return player


def view(app, name):
    return next(each for each in playback(app)["views"] if each["name"] == name)


def path_in(app, name):
    return np.array([each for each in view(app, name)["layers"] if "points" in each][-1]["points"])


def line_at(line, frame):
    numbers = [*(column[frame] for column in line["columns"]), ""]
    return "".join(map("".join, zip(line["parts"], numbers, strict=False)))


def wide_frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(6_000, 30))).add_prefix("x")
    return frame.assign(y=frame.sum(axis=1) + random.normal(size=len(frame)))


MODELS = {
    "the mean": {"example": "engel", "features": ""},
    "no intercept": {"example": "engel", "intercept": "off"},
    "categories alone": {"example": "penguins", "features": "Species"},
    "lines by category": {"example": "penguins"},
    "a plane": {"example": "loans"},
    "cycles over dates": {"example": "co2"},
    "ridge": {"example": "longley", "penalty": "ridge"},
    "a sigmoid": {"example": "breast_cancer", "features": "Mean radius"},
    "a curved boundary": {"example": "breast_cancer", "degree": 2},
    "separation": {"upload": SEPARATED},
    "an exact fit": {"upload": (CASES / "models/perfect-fit.csv").read_bytes()},
    "fifth powers": {"upload": (CASES / "models/years-degree-5.csv").read_bytes(), "degree": 5},
    "trillions": {"upload": (CASES / "models/trillions-beside-fractions.csv").read_bytes()},
    "thirty features": {"upload": as_csv(wide_frame())},
    "logistic on many": {"upload": as_csv(mixed_frame(rows=6_000)), "target": "won"},
}
SETTINGS = [
    {"standardise": "off", "race": "optimisers"},
    {"rate": "1e140"},
    {"batch": "1", "race": "batches", "optimiser": "nesterov", "decay": "on", "steps": "20"},
]


@pytest.mark.parametrize("model", MODELS)
def test_every_kind_of_model_plays_within_its_axes(model):
    app = open_page("descent", **MODELS[model])
    layout = view(app, "contours")["figure"]["layout"]
    low, high = np.transpose([layout[axis]["range"] for axis in ("xaxis", "yaxis")])
    path = path_in(app, "contours")
    assert len(path) > 20
    assert np.all((low <= path) & (path <= high))
    assert np.all(np.diff(path_in(app, "loss")[:, 1]) <= 0)
    chosen = app.session_state["choices"]
    shut_sidebar_doors(app)
    for settings in SETTINGS:
        app.session_state["choices"] = chosen | {name: [text] for name, text in settings.items()}
        assert len(playback(rerun(app))["views"]) == 4


def test_the_numbers_on_screen_are_those_of_the_loop_on_the_board():
    frame = mixed_frame()[["a", "y"]]
    app = open_page("descent", as_csv(frame), standardise="off", rate=0.001, steps=1500)
    x, y, theta = textbook_matrix(frame, "a", scaled=False), frame.y.to_numpy(), np.zeros(2)
    shown = playback(app)
    for step in range(1501):
        gradient = x.T @ (x @ theta - y) / len(y)
        if step in (1, 1500):
            at = shown["steps"].index(step)
            written = line_at(shown["coefficients"][0], at)
            assert written == f"θ₀ = {theta[0]:.4f}     θ₁ = {theta[1]:.4f}"
            assert f"− 0.001 × (−{-gradient[0]:.5g}) =" in line_at(shown["rule"][1], at)
        theta = theta - 0.001 * gradient
    assert "Not converged: after 1,500 steps" in words(app)
    assert f"{np.linalg.lstsq(x, y)[0][0]:.6g}" in words(app)


def test_loans_unscaled_is_a_valley_and_one_click_makes_it_a_bowl():
    app = open_page("descent", example="loans", standardise="off")
    assert metrics(app)["Condition number κ"] == "1.16e10"
    assert metrics(app)["Largest stable rate"] == "3.28e−8"
    assert "Stable below 3.28e−8" in words(app)
    assert "gone flat" in words(app)
    rerun(widget(app, "button", "Standardise the terms").click())
    assert round(float(metrics(app)["Condition number κ"])) == 55
    assert "Converged." in words(app)


def test_the_valley_and_the_bowl_stand_side_by_side():
    app = open_page("descent", example="loans", detail="scaling")
    assert len(charts(app)) == 2
    assert "κ = 1.16e10, stable below 3.28e−8. Still" in words(app)


def test_converged_is_true_of_a_small_coefficient_in_the_table():
    frame = uneven_frame(0)[[*"abcy"]]
    said = words(open_page("descent", as_csv(frame), rate=0.2))
    assert "every coefficient is within 0.1%" in said
    reached = [float(text.replace("−", "-")) for text in re.findall(r"θ. \S+ (−?\d\S*) ", said)]
    exact = np.linalg.lstsq(textbook_matrix(frame, "abc", scaled=False), frame.y)[0]
    assert reached == pytest.approx(exact, rel=1e-3)


@pytest.mark.parametrize("standardise", [True, False])
def test_standardised_coefficients_are_called_so(standardise):
    app = open_page("descent", example="engel", standardise=standardise)
    labels = [
        line_at(playback(app)["coefficients"][0], 0),
        playback(app)["rule"][0]["parts"][0],
        next(each.label for each in app.text_input if each.label.startswith("Start θ")),
    ]
    assert ["tandardised" in label for label in labels] == [standardise] * 3
    title = view(app, "contours")["figure"]["layout"]["yaxis"]["title"]["text"]
    assert title == ("Slope θ₁ (scaled)" if standardise else "Slope θ₁")


@pytest.mark.parametrize(
    ("address", "button", "opening"),
    [
        ({"rate": 1.1, "detail": "distance"}, "Use a rate", "At a rate"),
        ({"rate": 1.1, "steps": 50, "start": "9e4, 0, -9e4"}, "Use a rate", "At a rate"),
        ({"rate": 9, "optimiser": "momentum", "momentum": 0.99}, "Use a rate", "At a rate"),
        ({"rate": 1e-7, "standardise": "off"}, "Use a rate", "At a rate"),
        ({"standardise": "off", "start": "1, 2, 3"}, "Standardise the", "Standardised"),
        ({"standardise": "off", "optimiser": "nesterov"}, "Standardise the", "Standardised"),
        (
            {"standardise": "off", "optimiser": "momentum", "momentum": 0.5},
            "Standardise the",
            "Standardised",
        ),
        ({"steps": 20, "decay": "on"}, "Allow", "Given"),
        ({"example": "penguins", "batch": 4}, "Let the rate decay", "With a decaying"),
    ],
)
def test_a_button_does_what_its_sentence_says(address, button, opening):
    app = open_page("descent", **{"example": "loans", **address})
    promise = (
        rf"{opening}.*? it (?:converges (in \S+ steps?)|does better, but still ends (\S+ off))"
    )
    steps, share = re.search(promise, words(app)).groups()
    rerun(next(each for each in app.button if each.label.startswith(button)).click())
    assert (
        f"Converged. After {steps[3:]}" if steps else f"still {share[:-4]} from its exact"
    ) in words(app)


def test_the_slider_and_the_box_set_the_same_rate():
    app = open_page("descent", example="longley", standardise="off", rate=1.23e-12)
    assert app.select_slider[0].value == "1.23e-12"
    rerun(app.select_slider[0].set_value("5e-12"))
    assert widget(app, "number_input", "Learning rate α").value == 5e-12


def test_a_path_over_a_slice_lies_on_it_and_its_true_loss_is_by_step():
    app = open_page("descent", example="loans", rate=0.3, steps=20)
    x, y = textbook_matrix(LOANS, ["Age", "Monthly Income"]), LOANS["Loan Limit"].to_numpy()
    theta = np.zeros(3)
    for place, (_, loss) in zip(path_in(app, "surface"), path_in(app, "loss"), strict=True):
        assert place[2] == pytest.approx(
            np.mean((x @ [y.mean(), *theta[1:]] - y) ** 2) / 2, abs=5e5
        )
        assert loss == pytest.approx(np.mean((x @ theta - y) ** 2) / 2, rel=1e-5)
        theta = theta - 0.3 * x.T @ (x @ theta - y) / 5
    assert "θ₀ intercept held" in words(app)


@pytest.mark.parametrize("model", ["lines by category", "a plane", "ridge", "a sigmoid"])
def test_each_scene_ends_as_its_name_says(model):
    app = open_page(
        "descent", **MODELS[model], optimiser="adam", batch=2, start="1,2,3", decay="on"
    )

    def ending(scene):
        rerun(widget(app, "button", scene).click())
        return playback(app)["verdict"]["title"]

    assert ending("Just right") == "Converged."
    straight = playback(app)["steps"][-1]
    assert ending("Zigzag") == "Out of steps." or playback(app)["steps"][-1] > straight
    assert ending("Too slow") == "Out of steps."
    assert ending("Diverge") == "Diverged." or "swings from side to side" in words(app)
    assert ending("Race").startswith("Gradient descent:") and len(playback(app)["status"]) == 4
    if model != "ridge":
        assert ending("Valley") == "Out of steps."
        assert not widget(app, "toggle", "Standardise").value


def test_a_scene_sets_the_plane_and_the_start_that_show_it():
    app = open_page("descent", example="breast_cancer", across=1, up=2)
    rerun(widget(app, "button", "Valley").click())
    assert widget(app, "button", "Start from zero") and "the steepest direction" in words(app)
    rerun(widget(app, "button", "Just right").click())
    assert not {"plane", "start", "across", "up"} & {*app.query_params}


def test_a_scene_that_cannot_be_true_says_so_and_changes_nothing():
    app = open_page("descent", example="longley", rate=0.2, steps=5)
    rerun(widget(app, "button", "Just right").click())
    assert "Just right cannot be shown for this model" in words(app)
    assert widget(app, "number_input", "Learning rate α").value == 0.2


def test_packed_frames_end_on_the_least_squares_predictions():
    frame = mixed_frame()[[*"abcy"]]
    moving = view(open_page("descent", as_csv(frame)), "model")["layers"][-1]["axes"][0]
    x = textbook_matrix(frame, "abc")
    expected = x @ np.linalg.lstsq(x, frame.y)[0]
    assert frames_of(moving)[-1] == pytest.approx(expected, rel=0.003)


@pytest.mark.parametrize("features", ["", "a", "ab", "ag", "g"])
def test_each_residual_runs_from_its_row_to_the_least_squares_prediction(features):
    frame = mixed_frame()[[*features, "y"]]
    misses = view(open_page("descent", as_csv(frame), features=[*features] or ""), "model")[
        "layers"
    ][0]
    points, places = zip(*misses["rows"], strict=True)
    assert np.array(points)[:, misses["axis"]] == pytest.approx(frame.y, abs=0.01)
    heights = frames_of(misses["axes"][0])[-1]
    ends = np.interp(places, range(len(heights)), heights)
    exact = smf.ols(f"y ~ {' + '.join(['1', *features])}", frame).fit().fittedvalues
    assert ends == pytest.approx(exact, abs=0.003 * np.ptp(frame.y))


def test_a_slice_says_so_in_the_title_that_saved_animations_carry():
    for example_name, ending in (("engel", ""), ("loans", " (a slice)")):
        app = open_page("descent", example=example_name)
        assert view(app, "surface")["title"] == f"Loss surface{ending}"
        assert view(app, "contours")["title"] == f"Contours{ending}"


def test_a_race_has_a_table_and_room_for_four():
    app = open_page("descent", example="engel", race="rates", rates="1, 0.5, 3, 0.2")
    assert len(playback(app)["status"]) == 4
    assert "α = 1 1 converged 1 1 " in words(app)
    assert "α = 3 3 diverged" in words(app)
    assert "room for four" in words(app)


@pytest.mark.parametrize(
    "address", [{"rate": "nan"}, {"rate": "-1"}, {"steps": "1e9"}, {"start": "1, inf"}]
)
def test_a_setting_that_will_not_do_is_named_and_the_default_used(address):
    app = open_page("descent", example="engel", **address)
    assert next(iter(address)) in app.warning[0].value
    assert "After 66 steps" in words(app)


def test_a_start_at_the_minimum_needs_no_steps():
    frame = example("engel")
    exact = np.linalg.lstsq(textbook_matrix(frame, ["Income"]), frame["Food spending"])[0]
    app = open_page("descent", example="engel", start=f"{exact[0]}, {exact[1]}")
    assert playback(app)["steps"] == [0]


def test_separated_coefficients_run_away_until_a_ridge_penalty_is_added():
    app = open_page("descent", SEPARATED, detail="distance")
    assert "No minimum" in words(app)
    assert np.all(np.diff(np.linalg.norm(path_in(app, "contours"), axis=1)) > 0)
    rerun(widget(app, "button", "Add a ridge penalty").click())
    assert "Converged." in words(app)


def test_a_surface_from_a_sample_says_so():
    app = open_page("descent", **MODELS["logistic on many"])
    assert view(app, "surface")["hint"] == "from a sample of 5,000 rows"


def test_terms_too_large_to_descend_on_are_refused_with_the_way_out():
    frame = mixed_frame()[["a", "y"]]
    app = open_page("descent", as_csv(frame.assign(a=frame.a * 1e100)), standardise="off")
    assert "Switch Standardise on" in words(app)
    rerun(widget(app, "toggle", "Standardise").set_value(True))
    assert "Converged." in words(app)


@pytest.mark.parametrize(
    ("solver", "optimiser", "batch"),
    [("svd", "gd", 235), ("sgd", "gd", 1), ("minibatch", "gd", 32), ("adam", "adam", 235)],
)
def test_the_player_starts_as_the_sidebars_solver(solver, optimiser, batch):
    app = open_page("descent", example="engel", solver=solver)
    assert widget(app, "selectbox", "Optimiser").value == optimiser
    assert widget(app, "number_input", "Batch size").value == batch


def test_a_log_link_starts_from_the_mean_and_every_scene_plays():
    with registered():
        model = {"target": "cost", "features": ["age", "group"], "family": "gamma"}
        app = open_page("descent", as_csv(claims()), detail="scaling", **model)
        for said in ("Converged.", "mean half-deviance", "descending from the mean"):
            assert said in words(app)
        endings = {"Just right": "Converged.", "Diverge": "Diverged.", "Too slow": "Out of steps."}
        for scene, ending in endings.items():
            app = rerun(widget(shut_sidebar_doors(app), "button", scene).click())
            assert ending in words(app) and "log-loss" not in words(app).lower()


def test_the_other_views_and_the_arithmetic_are_sent_only_once_they_are_wanted():
    app = open_page("descent")
    app.session_state["player_door"] = False
    brief = playback(rerun(app))
    app.session_state["choices"]["lead"] = ["loss"]
    whole = playback(rerun(app))
    assert [each["name"] for each in brief["views"]] == ["surface", "model"]
    assert brief["rule"] == brief["coefficients"] == []
    assert [each["name"] for each in whole["views"]] == ["surface", "model", "contours", "loss"]
    assert whole["rule"] and whole["coefficients"]
