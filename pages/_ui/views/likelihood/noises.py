"""The view in which the noise changes, and the density, the loss and the best line follow."""

from typing import NamedTuple

import numpy as np
import streamlit as st

from core import InputError
from core.arrays import Floats
from core.demos import Noisy, likely_range, under_each_noise
from core.design import Design, row_numbers
from core.families import BINOMIAL, LAPLACE, LINEAR, LOGISTIC, NEGATIVE_BINOMIAL, POISSON
from core.wording import decimals, listing

from ...kit import show, widgets
from ...kit.figures import (
    DASHES,
    EXACT,
    INK,
    MODEL,
    MUTED,
    RESIDUAL,
    Figure,
    Trace,
    marks,
    new_figure,
    translucent,
)
from ...state import Workbench, choices, derived, settings
from ...state.model.noise import noise_title

_HEIGHT = 330
_MOST_LOSS = 5


class Story(NamedTuple):
    """A noise's density and loss in TeX, and what they do to the line."""

    density: str
    loss: str
    sentence: str


_STORIES = {
    LINEAR.name: Story(
        r"p(⟦y⟧) \propto e^{-(⟦y⟧ - ⟦h⟧)^2 / 2\sigma^2}",
        r"(⟦y⟧ - ⟦h⟧)^2 / 2\sigma^2",
        "The bell’s tails fall so fast that a miss twice as large costs four times as much. So "
        "the line follows the mean, and far-off rows pull hard on it.",
    ),
    LAPLACE.name: Story(
        r"p(⟦y⟧) \propto e^{-|⟦y⟧ - ⟦h⟧| / b}",
        r"|⟦y⟧ - ⟦h⟧| / b",
        "The tails are long, so a miss twice as large costs only twice as much. Every row pulls "
        "alike, however far off, and the line follows the median.",
    ),
    POISSON.name: Story(
        r"p(⟦y⟧) = ⟦h⟧^{⟦y⟧} e^{-⟦h⟧} / ⟦y⟧!",
        r"⟦h⟧ - ⟦y⟧ \log ⟦h⟧",
        "A count is never negative, and its variance equals its mean. So the loss is lopsided, a "
        "miss costs more where the mean is small, and the curve stays above zero.",
    ),
    NEGATIVE_BINOMIAL.name: Story(
        r"p(⟦y⟧) \propto ⟦h⟧^{⟦y⟧} / (⟦h⟧ + k)^{⟦y⟧ + k}",
        r"(⟦y⟧ + k) \log(⟦h⟧ + k) - ⟦y⟧ \log ⟦h⟧",
        "These counts may vary more than Poisson’s, the more so the smaller their shape k is. So "
        "the loss is flatter, and a large count pulls less on the curve.",
    ),
    BINOMIAL.name: Story(
        r"p(⟦y⟧) \propto ⟦h⟧^{n ⟦y⟧} (1 - ⟦h⟧)^{n (1 - ⟦y⟧)}",
        r"-n\,[\,⟦y⟧ \log ⟦h⟧ + (1 - ⟦y⟧) \log(1 - ⟦h⟧)\,]",
        "Each of a row’s n trials succeeds with probability ⟦h⟧. So a row with more trials pulls "
        "harder, and the curve stays between 0 and 1.",
    ),
    LOGISTIC.name: Story(
        r"p(⟦y⟧) = ⟦h⟧^{⟦y⟧} (1 - ⟦h⟧)^{1 - ⟦y⟧}",
        r"-⟦y⟧ \log ⟦h⟧ - (1 - ⟦y⟧) \log(1 - ⟦h⟧)",
        "A row is 1 with probability ⟦h⟧, and otherwise 0. Being sure and wrong costs without "
        "limit, so the curve stays between 0 and 1.",
    ),
}


def has_story(bench: Workbench) -> bool:
    return bench.spec.family.name in _STORIES


def change_the_noise(bench: Workbench) -> None:
    design = bench.design
    try:
        noises = _noises(design)
    except InputError as error:
        show.notes([str(error)])
        return
    titles = {name: noise_title(each.fit.family) for name, each in noises.items()}
    name = design.family.name
    if len(noises) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            offered = settings.TRIED_NOISE.among(titles, name)
            name = widgets.segments("Noise to try", offered, label_visibility="collapsed")
            if name != design.family.name:
                st.button("Give the model this noise", on_click=_adopt, args=(name,))
    show.charts(_pictures(design, name), [3, 3, 4])
    story = _STORIES[name]
    show.formula(
        rf"{story.density} \quad\Rightarrow\quad -\log p = {story.loss} + \text{{a constant}}"
    )
    show.sentence(f"{story.sentence} {_verdict(noises, name)}")
    show.caption(_about_the_pictures(noises[name], design))


def _adopt(name: str) -> None:
    choices.put(settings.LIKELIHOOD_VIEW, "noise")  # or least squares would open on its steps
    choices.put(settings.FAMILY, name)


def _verdict(noises: dict[str, Noisy], name: str) -> str:
    """Compare log L among noises that are alike, since a density is not a probability."""
    scores = {
        key: decimals(each.fit.summary.log_likelihood, 1)
        for key, each in noises.items()
        if each.is_discrete == noises[name].is_discrete
    }
    said = f"Here log L is {scores.pop(name)}"
    others = [f"{score} for {noises[key].fit.family.title} noise" for key, score in scores.items()]
    return f"{said}, against {listing(others)}; higher is likelier." if others else f"{said}."


def _about_the_pictures(noisy: Noisy, design: Design) -> str:
    (number,) = row_numbers(noisy.shown.index[[noisy.row]])
    said = f"The density and the loss are those of row {number}, which is ringed."
    if len(design.spec.terms) > 1:
        said += (
            f" So that there is a line to see, these fits use {noisy.shown.spec.features[0]} alone."
        )
    return f"{said} {marks.sample_note(len(noisy.shown), len(design.points))}".strip()


@derived()
def _noises(design: Design) -> dict[str, Noisy]:
    return {name: each for name, each in under_each_noise(design).items() if name in _STORIES}


@derived()
def _pictures(design: Design, name: str) -> dict[str, Figure]:
    noises = _noises(design)
    noisy, values = noises[name], likely_range([*noises.values()])
    others = {DASHES[1 + at]: each for at, each in enumerate(noises.values()) if each is not noisy}
    return {
        "density": _density_figure(noisy, [*noises.values()], values),
        "loss": _loss_figure(noisy, others, values),
        "line": _line_figure(noisy, others),
    }


def _titled(title: str, x_title: str, y_title: str) -> Figure:
    style = {"text": title, "font": {"size": 16, "weight": 600}, "x": 0, "xref": "paper", "y": 0.98}
    return new_figure(x_title, y_title, _HEIGHT).update_layout(title=style)


def _target_label(noisy: Noisy) -> str:
    return noisy.shown.as_rates().target.observed_label


def _density_figure(noisy: Noisy, noises: list[Noisy], values: Floats) -> Figure:
    """Draw one row's density, on axes that hold still while the noise changes."""
    at = noisy.x[noisy.row]
    x, heights = noisy.density(at)
    word = "Probability" if noisy.is_discrete else "Density"
    figure = _titled("The noise", _target_label(noisy), word)
    if noisy.is_discrete:
        width = min(max(110 / (1 + noisy.size * float(np.ptp(values))), 1.5), 8)
        figure.add_trace(marks.upright_sticks(x, 0 * x, heights, word, EXACT, width))
    else:
        filled = {"fill": "tozeroy", "fillcolor": translucent(EXACT, 0.18)}
        figure.add_trace(marks.line(x, heights, word, EXACT).update(**filled))
    figure.add_trace(_ring(noisy.y[noisy.row], 0).update(cliponaxis=False))
    top = max(each.density(at).y.max() for each in noises)
    return figure.update_layout(
        showlegend=False, xaxis_range=_padded(values), yaxis_range=[0, 1.05 * top]
    )


def _loss_figure(noisy: Noisy, others: dict[str, Noisy], values: Floats) -> Figure:
    figure = _titled("Its loss", "Prediction ⟦h⟧", "−log p, above its least")
    values = np.union1d(values, noisy.y[noisy.row])
    for dash, each in others.items():
        figure.add_trace(_rival(values, each.loss(values), each, dash))
    figure.add_trace(marks.line(values, noisy.loss(values), "Loss", RESIDUAL))
    figure.add_trace(_ring(noisy.y[noisy.row], 0).update(cliponaxis=False))
    return figure.update_layout(
        showlegend=False, xaxis_range=_padded(values), yaxis_range=[0, _MOST_LOSS]
    )


def _line_figure(noisy: Noisy, others: dict[str, Noisy]) -> Figure:
    variable = next(iter(noisy.shown.variables.values()), None)
    figure = _titled("The best line", variable.label if variable else "Row", _target_label(noisy))
    shown = noisy.shown
    figure.add_trace(marks.points(noisy.x, noisy.y, shown.index, counts=shown.counts, opacity=0.45))
    for dash, each in others.items():
        figure.add_trace(_rival(*each.line, each, dash))
    figure.add_trace(marks.line(*noisy.line, noise_title(noisy.fit.family), MODEL))
    figure.add_trace(_ring(noisy.x[noisy.row], noisy.y[noisy.row]))
    if variable and variable.levels:
        figure.update_layout(xaxis=marks.small_category_axis(variable.name, variable.levels))
    return figure.update_layout(
        showlegend=bool(others),
        legend={"yref": "container", "y": 0, "font_size": 13},
    )


def _rival(x: Floats, y: Floats, noisy: Noisy, dash: str) -> Trace:
    return marks.line(x, y, noise_title(noisy.fit.family), MUTED, width=1.5, dash=dash)


def _ring(x: float, y: float) -> Trace:
    ring = {"symbol": "circle-open", "color": INK, "size": 13, "line": {"width": 2}}
    return marks.dots([x], [y], "", marks.PLACE, **ring)


def _padded(values: Floats) -> list[float]:
    margin = 0.06 * np.ptp(values) or 1.0
    return [values[0] - margin, values[-1] + margin]
