"""The student's number, and the slip that gives it."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.checking import (
    QUANTITIES,
    Calculation,
    Descent,
    Match,
    judge,
    quantities_for,
    subjects_of,
)
from core.descent import GradientDescent, watchable
from core.design import Design
from core.explain import answer_sentences, loss_of_descent
from core.models import Fit
from core.solvers import ModelProblem
from core.tables import to_json
from core.wording import number

from ...kit import markdown, show, widgets
from ...shell.detours import is_looking_at_slip, look_at, theta_code
from ...shell.model_notes import model_notes
from ...shell.row_groups import say_groups
from ...shell.wandering import offer_differences
from ...state import Choices, Workbench, as_text, choices, course, derived, kept, settings, sources
from ..descent.controls import choose_start
from ..descent.race import problem_of
from ..fit.unseen import picture
from ..predict.new_rows import typed_row

_judge = derived(doing="Trying the usual slips")(judge)


def check_an_answer(bench: Workbench) -> None:
    controls, result = st.columns([2, 5], gap="medium")
    with controls:
        calculation = _choose_question(bench)
    with result:
        typed = widgets.text_input(
            "Your answer", settings.ANSWER, placeholder="With all its digits", width=300
        )
        if not (calculation and typed.strip()):
            show.sentence(
                "Set up your exercise’s model in the sidebar, and choose what you worked "
                "out. If your number differs, the usual slips are tried on the same data."
            )
        elif is_looking_at_slip():
            show.sentence("Go back to your model, or keep this one, to check an answer.")
        else:
            _verdict(bench, calculation, typed)
        if calculation and QUANTITIES[calculation.quantity].page == "descent":
            show.caption(loss_of_descent(bench.spec, calculation.loss, bench.penalty_kind))
        show.chart(picture(bench, 300), "model")
    offer_differences(bench)
    say_groups(bench)
    model_notes(bench)


def choose_descent(design: Design, bench: Workbench) -> tuple[float, bool]:
    """Draw the Descent page's own inputs for the rate and the scaling, and return their values."""
    is_ridge = bench.penalty_kind == "ridge"
    standardise = is_ridge or widgets.toggle("Standardise", settings.STANDARDISE)
    usual = watchable(_problem(design, bench, standardise), GradientDescent, None).rate
    return widgets.number(
        "Learning rate α", settings.RATE.usually(usual), step=usual, width=170
    ), standardise


def _problem(design: Design, bench: Workbench, standardise: bool) -> ModelProblem:
    ridge = bench.penalty.strength if bench.penalty and bench.penalty_kind == "ridge" else 0.0
    return problem_of(design, standardise, choices.get(course.current().loss), ridge)


def _choose_question(bench: Workbench) -> Calculation | None:
    design = bench.fit.design
    suited = quantities_for(design.family)
    quantity = widgets.select("What you worked out", settings.QUANTITY.among(suited))
    needs, asked = QUANTITIES[quantity].needs.split(), dict[str, object]()
    if subjects := subjects_of(design, quantity):
        asked["term"] = widgets.select("Of", settings.CHECK_TERM.among(subjects, subjects[-1]))
    if "end" in needs:
        asked["end"] = widgets.segments("Its", settings.CHECK_END, label_visibility="collapsed")
        asked["level"] = (
            widgets.segments("Level", settings.LEVEL, label_visibility="collapsed") / 100
        )
    if "descent" in needs:
        steps = widgets.number("Steps", settings.CHECK_STEPS)
        rate, standardise = choose_descent(design, bench)
        start = choose_start(_problem(design, bench, standardise))
        asked["descent"] = Descent(rate, steps, standardise, start=start)
    else:
        asked["rate"] = choices.get(settings.RATE)
    at = ()
    if "at" in needs:
        if (row := typed_row(bench)) is None:
            return None
        at = (*row.frame.iloc[0].items(),)
    loss = choices.get(course.current().loss)
    return _calculation(bench.fit, quantity, loss, (*asked.items(),), at, bench=bench)


@derived()
def _calculation(
    fit: Fit, quantity: str, loss: str, asked: tuple, at: tuple, *, bench: Workbench
) -> Calculation:
    model = replace(fit.model, spec=bench.spec, errors=bench.errors)
    frame, fits = bench.table.frame, _slips_fits(fit)
    return Calculation(quantity, frame, model, loss, at=dict(at), fits=fits, **dict(asked))


@derived()
def _slips_fits(fit: Fit) -> dict:
    """Return where a model's slips keep their fits, so that the next quantity need not refit."""
    return {}


def _verdict(bench: Workbench, calculation: Calculation, typed: str) -> None:
    try:
        found = _judge(calculation, typed)
    except InputError as error:
        show.warning(str(error))
        return
    headline, rest = answer_sentences(found)
    card, icon = (st.success, "check_circle") if found.outcome == "right" else (st.warning, "help")
    card(f"**{markdown(headline)}** {markdown(rest)}", icon=f":material/{icon}:")
    for at, match in enumerate(found.matches if found.outcome == "explained" else []):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(markdown(f"With {match.words}: {number(match.value, 8)}"), width="content")
            if not _can_show(bench, match):
                st.page_link(f"pages/{_page_for(match)}.py", label="See how it should go")
            elif st.button("See it", f"see {at}"):
                look_at(match.words, _choices_for(bench, calculation, match))
                st.switch_page(f"pages/{_page_for(match)}.py")


def _can_show(bench: Workbench, match: Match) -> bool:
    """Whether some choices would show this slip on a page.

    No setting makes a slip of arithmetic, and a row fewer would draw another test set.
    """
    way = match.calculation
    return not (
        match.is_in_arithmetic
        or (way.descent and not (way.descent.steps and way.descent.is_simultaneous))
        or (way.units == "standardised" and way.quantity != "coefficient")
        or (match.slip == "first_row_lost" and settings.TEST.name in choices.current())
    )


def _page_for(match: Match) -> str:
    way = match.calculation
    if way.units == "standardised" or (way.descent and way.quantity != "prediction"):
        return "descent"
    return QUANTITIES[way.quantity].page


def _choices_for(bench: Workbench, asked: Calculation, match: Match) -> Choices:
    way, now = match.calculation, choices.current()
    made = {
        name: texts
        for name, texts in now.items()
        if name.split(".")[0] not in settings.MODEL_CHOICES
    }
    made |= kept.snapshot(bench, way.spec).model
    usual = _conventions_of(asked)
    own = {name: value for name, value in _conventions_of(way).items() if value != usual[name]}
    if way.penalty:
        own |= {"penalty": way.penalty.kind, "lambda": way.penalty.strength}
    if way.spec.convention.centres_powers != asked.spec.convention.centres_powers:
        own["course"] = way.spec.convention.lambda_as
    if way.units == "standardised":
        own["standardise"] = True
    if run := way.descent:
        own |= {
            "optimiser": "gd",
            "rate": run.rate,
            "steps": run.steps,
            "standardise": run.standardise,
        }
        own["theta"] = theta_code(way.design, run.steps, way.fit.working)
        made = {
            name: texts
            for name, texts in made.items()
            if name not in ("start", "batch", "decay", "race")
        }
        if run.start:
            own["start"] = ", ".join(map(as_text, run.start))
    own |= {f"at.{name}": value for name, value in way.at.items() if name not in asked.at}
    edits = sources.chosen_edits()
    if match.slip == "first_row_lost":
        own["edits"] = to_json(
            edits.excluding(asked.frame.index[:1], len(bench.source.original.frame))
        )
    if match.slip == "other_baseline":
        firsts = {n: v.levels[0] for n, v in way.design.points.variables.items() if v.levels}
        own["edits"] = to_json(edits.with_baselines(firsts))
    return made | {name: [as_text(value)] for name, value in own.items()}


def _conventions_of(way: Calculation) -> dict[str, object]:
    own = {each.name: getattr(way.spec.convention, n) for n, each in settings.CONVENTION.items()}
    return own | {"errors": way.errors.kind, "loss": way.loss}
