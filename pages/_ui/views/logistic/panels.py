"""Why logistic regression is as it is: the straight line's fault, the odds, the derivation."""

from dataclasses import replace

import streamlit as st

from core.courses import Convention
from core.demos import runaway
from core.design import MOST_POINTS, Design, Penalty, model_spec
from core.diagnostics import impossible_counts, straight_line_fit
from core.explain import overall_sentence, term_sentences
from core.families import LOGISTIC
from core.models import Fit, Model, picture_for
from core.solvers import separating_features
from core.tables import Table
from core.wording import counted, number

from ...kit import coefficient_rows, equations_tex, headlines, markdown, show
from ...kit.figures import Figure, model_figure
from ...kit.figures import classification as figures
from ...shell.refusals import ridge_button
from ...shell.row_groups import say_groups
from ...state import Workbench, choices, classes_of, derived, menu, settings, sources
from ...state.course import spelt_tex

_EXAMPLE = "breast_cancer"
_MOST_SUGGESTIONS = 2
_FAINT = 1e-4
# Each step, for the linear model and for the logistic one.
_DERIVATION = {
    "The model": (r"⟦h⟧ = \theta^\top x", r"⟦h⟧ = g(\theta^\top x), \quad g(z) = 1/(1 + e^{-z})"),
    "One row’s chance": (
        r"p(⟦y⟧) = \tfrac{1}{\sigma\sqrt{2\pi}}\, e^{-(⟦y⟧ - ⟦h⟧)^2 / 2\sigma^2}",
        r"p(⟦y⟧) = ⟦h⟧^{⟦y⟧}\,(1 - ⟦h⟧)^{1 - ⟦y⟧}",
    ),
    "Log-likelihood": (
        r"-⟦m⟧ \log(\sigma\sqrt{2\pi}) - \tfrac{1}{2\sigma^2} \textstyle\sum (⟦y⟧ - ⟦h⟧)^2",
        r"\textstyle\sum \big[⟦y⟧ \log ⟦h⟧ + (1 - ⟦y⟧) \log(1 - ⟦h⟧)\big]",
    ),
    "The loss to minimise": (
        r"J = \tfrac{1}{2⟦m⟧} \textstyle\sum (⟦y⟧ - ⟦h⟧)^2",
        r"J = -\tfrac{1}{⟦m⟧} \log L",
    ),
    "Its gradient": (
        r"\nabla J = X^\top (⟦h⟧ - ⟦y⟧) / ⟦m⟧",
        r"\nabla J = X^\top (⟦h⟧ - ⟦y⟧) / ⟦m⟧",
    ),
    "Where that is zero": (
        r"X^\top X \theta = X^\top ⟦y⟧",
        r"\text{no formula: repeat } \theta \leftarrow \theta - H^{-1} \nabla J",
    ),
}


def borrow_example(bench: Workbench) -> Workbench:
    """Return an example that has classes, and offer ways to have a model of them."""
    source = sources.example_source(_EXAMPLE)
    assert source.example is not None and source.example.target is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(
            f"The sidebar’s model is {bench.spec.family.called}, so this page shows the "
            f"{source.title} example."
        )
        class_buttons(bench)
        st.button("Use it on every page", on_click=menu.suggest_example, args=(_EXAMPLE, {}))
    spec = model_spec(source.example.target, source.example.features, family=LOGISTIC)
    return Workbench(source, spec, LOGISTIC.exact_solver)


def class_buttons(bench: Workbench) -> None:
    """Offer to model a column that has two values."""
    for name in _two_valued(bench.table)[:_MOST_SUGGESTIONS]:
        st.button(markdown(f"Model {name}"), on_click=_model_class, args=(name,))


def why_not_a_line(fit: Fit) -> None:
    (below, above), pictures = _straight_and_curved(fit)
    titles = ("A straight line, by least squares", "Logistic regression")
    for column, title, figure in zip(st.columns(2), titles, pictures, strict=True):
        with column:
            st.markdown(f"**{title}**")
            show.chart(figure, title)
    negatives = counted(below, "negative probability", "negative probabilities")
    fault = (
        f"The straight line gives {negatives} and {above:,} above 1."
        if below or above
        else "On these rows the straight line stays between 0 and 1, but only because they stop."
    )
    show.sentence(f"{fault} The sigmoid bends ⟦θ⟧ᵀx so that every value is a probability.")


def coefficients(fit: Fit) -> None:
    show.metrics(*headlines(fit))
    show.formula(*equations_tex(fit))
    if picture_for(fit.design.points) == "curve" and not fit.family.is_multiclass:
        show.chart(figures.log_odds_figure(fit, 260), "odds")
    show.table(coefficient_rows(fit))
    show.bullets([overall_sentence(fit), *derived()(term_sentences)(fit)])
    odds = "Odds are p / (1 − p)."
    if fit.family.is_multiclass:
        odds = fit.target.say("A class’s odds are its probability over that of {baseline}.")
    show.caption(
        f"{odds} An odds ratio, e to the coefficient, multiplies them for each one unit of its "
        "term."
    )


def steps_table(left: str, right: str, steps: dict[str, tuple[str, str]]) -> None:
    """Show the formula of each step for two models, under these headings."""
    lines = [f"| {step} | ${first}$ | ${second}$ |" for step, (first, second) in steps.items()]
    st.markdown(spelt_tex("\n".join([f"| | {left} | {right} |", "|---|---|---|", *lines])))


def derivation(fit: Fit) -> None:
    steps_table("Linear: Gaussian errors", "Logistic: a Bernoulli trial", _DERIVATION)
    m, log_likelihood = fit.design.n_cases, -fit.summary.deviance / 2
    show.sentence(
        "The gradients match because the sigmoid’s slope, ⟦h⟧(1 − ⟦h⟧), cancels the denominators "
        "that the logarithms bring. So the same descent loop serves both. On these "
        f"{m:,} rows log L = {number(log_likelihood, 5)}, so J = {number(-log_likelihood / m)} and "
        f"the deviance, −2 log L, is {number(fit.summary.deviance, 5)}."
    )


def separation(bench: Workbench, message: str) -> None:
    show.warning(message)
    design = bench.design
    show.charts(_runaway_pictures(design), [4, 3, 3])
    show.sentence(
        "Making a separating boundary steeper always lowers the loss a little more, so descent "
        "never arrives. A ridge penalty charges for large coefficients, and gives the loss a floor."
    )
    if len(design.points) > MOST_POINTS:
        show.caption(f"This descent ran on a random sample of {MOST_POINTS:,} rows.")
    with st.container(horizontal=True, vertical_alignment="center"):
        ridge_button()
        st.page_link("pages/descent.py", label="Watch them run away, on Descent")


def closing_notes(bench: Workbench) -> None:
    if failure := bench.solver_failure:
        show.warning(f"{failure} This is the fit by Newton’s method.")
    say_groups(bench)
    show.notes(bench.notes)


@derived()
def _straight_and_curved(fit: Fit) -> tuple[tuple[int, int], list[Figure]]:
    line = straight_line_fit(fit.design)
    return impossible_counts(line), figures.probability_figures(line, fit, 360)


@derived()
def _runaway_pictures(design: Design) -> dict[str, Figure]:
    """Return where the classes part, by a faint ridge penalty, and how descent runs away."""
    spec = replace(design.spec, convention=Convention())
    if spec.family.is_multiclass:  # a slice of the whole model would not show the gap
        for name in {*spec.features} - {*separating_features(design)}:
            spec = spec.without(name)
    classes = model_figure(Model(spec, Penalty("ridge", _FAINT)).fit(design), 320)
    if spec.family.is_multiclass:
        classes.note = "A model of only the features that separate the classes."
    coefficients, loss = figures.runaway_figures(runaway(design), design.coefficient_labels, 320)
    return {"classes": classes, "coefficients": coefficients, "log-loss": loss}


@derived()
def _two_valued(table: Table) -> list[str]:
    return [name for name in table.frame.columns[:50] if len(classes_of(table, name)) == 2]


def _model_class(name: str) -> None:
    choices.put(settings.TARGET, name)
    choices.put(settings.FAMILY, "logistic")
