"""The sections of the Likelihood page."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from core.demos import Trial
from core.explain import theta_symbol
from core.models import Fit
from core.wording import decimals, number

from ...kit import html_formulas, html_sentence, live, markdown, show, widgets
from ...kit.figures import Figure
from ...state import Setting, choices, course, derived, settings
from . import figures
from .derivation import STEPS

OTHER_NOISE = "noise"
_TITLES = settings.DERIVATION.options or {}
_NUDGES = [tenths / 10 for tenths in range(-15, 16)]
_STRETCHES = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0]


@dataclass(frozen=True)
class Showing:
    step: str
    is_whole: bool  # the panel with every step is open
    loss: str


def choose_step() -> str:
    """Draw the steps of the argument, and after them the way to other noises."""
    titles = {name: f"{at} {title}" for at, (name, title) in enumerate(_TITLES.items(), start=1)}
    titles[OTHER_NOISE] = "Other noise"
    is_other = choices.get(settings.LIKELIHOOD_VIEW) == OTHER_NOISE
    step = OTHER_NOISE if is_other else choices.get(settings.DERIVATION)

    def keep(chosen: str) -> None:
        choices.put(settings.LIKELIHOOD_VIEW, chosen if chosen == OTHER_NOISE else None)
        if chosen != OTHER_NOISE:
            choices.put(settings.DERIVATION, chosen)

    st.segmented_control(
        "View",
        list(titles),
        default=step,
        required=True,
        format_func=lambda name: markdown(titles[name]),
        label_visibility="collapsed",
        width="stretch",
        **widgets.bound(settings.DERIVATION.name, step, keep),
    )
    return step


def work_through(fit: Fit, step: str) -> None:
    """Show the pictures and the working, with the dials for θ and σ that they follow."""
    pictures, is_split = st.container(), step == "r_squared"
    # R² belongs to the best θ, so there is nothing to move.
    term, nudge, stretch = (0, 0.0, 1.0) if is_split else _choose_trial(fit)
    working = st.container()
    whole = st.expander("All eight steps together", key="whole derivation", on_change="rerun")
    showing = Showing(step, bool(whole.open), choices.get(course.current().loss))
    stage = live.Stage(_frame, fit, showing, term, nudge, stretch)
    with pictures:
        if is_split:
            show.charts(_split_pictures(fit), [3, 2])
        else:
            stage.side_by_side(bells=3, mirror=2)
    with working:
        stage.show("working")
        if about := _about_the_picture(fit):
            show.caption(about)
    if whole.open:
        with whole:
            for at, (name, title) in enumerate(_TITLES.items(), start=1):
                st.subheader(f"{at}. {title}", anchor=False)
                stage.show(f"working of {name}")


def _choose_trial(fit: Fit) -> tuple[int, live.Dial[float], live.Dial[float]]:
    """Return the term to move, and the dials of its coefficient and of σ."""
    labels = fit.design.labels
    with live.dial_row():
        usual = labels[min(int(fit.design.spec.intercept), len(labels) - 1)]
        advice = "The other coefficients follow as well as they can, so a line turns on a pivot."
        moved = widgets.select("Move", settings.MOVED.among(labels, usual), help=advice, width=230)
        best = Trial(fit, labels.index(moved))
        nudge = _dial(
            f"Coefficient {theta_symbol(fit.design, best.term)}",
            settings.NUDGE,
            _NUDGES,
            lambda nudge: replace(best, nudge=nudge).theta[best.term],
        )
        stretch = _dial(
            "Spread σ", settings.STRETCH, _STRETCHES, lambda s: replace(best, stretch=s).sigma
        )
    return best.term, nudge, stretch


def _working(step: str, trial: Trial) -> str:
    filled = STEPS[step](trial)
    return html_sentence(filled.sentence) + html_formulas(filled.formulas)


def _sentence(trial: Trial) -> str:
    if trial.nudge:
        theta = (
            f"At this ⟦θ⟧, RSS is {number(trial.excess_rss)} above its least, and log L is below "
            f"its peak by exactly that over 2σ², which is {number(trial.shortfall)}."
        )
    else:
        theta = (
            "These coefficients leave the least squares (RSS), so they are the likeliest "
            "(highest log L), whatever the spread σ."
        )
    if trial.fit.design.is_exact:
        return f"{theta} The fit is exact, so σ̂ = 0: as σ shrinks, the peak rises without limit."
    summary = trial.fit.summary
    return (
        f"{theta} The peak is highest at σ̂ = √(RSS/⟦m⟧) = {number(summary.sigma_ml, 6)}, where "
        f"log L = {decimals(summary.log_likelihood, 2)}; dividing by ⟦m⟧ − p instead makes σ̂² "
        f"unbiased, and gives {number(summary.sigma, 6)}."
    )


def _about_the_picture(fit: Fit) -> str:
    if figures.shows_predictions(fit.design.points):
        return (
            "No single feature can show this model, so the horizontal axis is its prediction ⟦h⟧, "
            "and the whole model is the diagonal."
        )
    return ""


def _dial(
    label: str, setting: Setting[float], stops: list[float], value_at: Callable[[float], float]
) -> live.Dial[float]:
    """Offer a dial that is stored relative to the best fit, and shows the data's own units."""
    values = {stop: value_at(stop) for stop in {*stops, choices.get(setting)}}
    for digits in range(6, 18):
        texts = {stop: number(value, digits) for stop, value in values.items()}
        if len(set(texts.values())) == len(texts):
            break
    return live.dial(label, setting, stops, texts.__getitem__)


def _frame(fit: Fit, showing: Showing, term: int, nudge: float, stretch: float) -> live.Frame:
    trial = Trial(fit, term, nudge, stretch, showing.loss)
    working = _working(showing.step, trial)
    whole = {f"working of {name}": _working(name, trial) for name in STEPS if showing.is_whole}
    if showing.step == "r_squared":
        return {"working": working, **whole}
    totals = f"log L = {decimals(trial.log_likelihood, 2)}     RSS = {number(trial.rss)}"
    return {
        "bells": figures.bells_figure(trial),
        "mirror": figures.mirror_figure(trial, theta_symbol(fit.design, term), totals),
        "working": working + html_sentence(_sentence(trial)),
        **whole,
    }


@derived()
def _split_pictures(fit: Fit) -> dict[str, Figure]:
    return {
        "split": figures.split_figure(Trial(fit, 0)),
        "shares": figures.shares_figure(fit.summary),
    }
