"""The sections of the Basis page."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError, diagnostics
from core.demos import CurveParts, curve_parts
from core.design import MOST_POINTS, Basis, Design, Fourier, Polynomial
from core.explain import advice_sentence, size_name, size_sentence, sweep_notes, training_and_test
from core.families import Link
from core.models import Fit
from core.progress import Progress, quietly
from core.wording import number

from ...kit import curve_controls, html_sentence, html_table, live, show, widgets
from ...kit.figures import Figure
from ...state import Setting, Workbench, derived, notes_on, settings
from . import figures
from .contest import Contest, choose_period

_forms_like = derived()(diagnostics.forms_like)
_usual_form = derived()(diagnostics.usual_form)


@dataclass(frozen=True)
class Ladder:
    """One feature's basis at each size on offer, and the size on show."""

    column: str
    forms: tuple[Basis, ...]
    size: live.Dial[int]
    setting: Setting[int]

    @property
    def form(self) -> Basis:
        return _at_size(self.forms, self.size.value)

    def latest_form(self) -> Basis:
        """Return the form that the slider stands at by the time of a button's callback."""
        return _at_size(self.forms, live.latest(self.setting))


def choose_basis(design: Design, row: DeltaGenerator, names: Iterable[str]) -> tuple[str, str]:
    """Return a feature and one of these bases, which starts as the feature's own."""
    with row:
        column = curve_controls.choose_feature(curve_controls.feature_names(design))
        setting = settings.BASIS.among([*names], _own_form(design, column).name)
        return column, widgets.select("Basis", setting, width=220)


def _own_form(design: Design, column: str) -> Basis:
    current = design.spec.form_of(column)
    return current if current.flexibility else Polynomial(3)


def choose_ladder(
    design: Design,
    basis: tuple[str, str],
    row: DeltaGenerator,
    popover: DeltaGenerator,
    period: Setting[float],
) -> Ladder:
    """Offer the sizes of a feature's basis, starting from its form in the model, or a cubic."""
    column, name = basis
    current = _own_form(design, column)
    with row:
        form = current if name == current.name else _usual_form(design, column, name)
        if isinstance(form, Fourier):
            with popover:
                form = replace(form, period=choose_period(design, column, period))
        forms = _forms_like(design, column, form)
        sizes = [diagnostics.size_of(each) for each in forms]
        usual = min(diagnostics.size_of(form), sizes[-1])
        setting = settings.FLEXIBILITY.between(sizes[0], sizes[-1], usual)
        size = live.dial(diagnostics.size_title(form), setting, sizes)
        return Ladder(column, forms, size, setting)


def build_a_curve(bench: Workbench, contest: Contest, ladder: Ladder) -> None:
    judge, is_sine, design = contest.judge, contest.is_sine, contest.judge.design
    curve, errors = st.columns([11, 9])
    found, advice = _swept(judge, ladder.forms, is_sine)
    stage = live.Stage(_built, judge, ladder.forms, is_sine, ladder.size)
    try:
        fit, _ = _taken_apart(judge, ladder.form)
    except InputError as error:
        fit = None
        with curve, live.lagging("refusal"):
            show.warning(str(error))
    else:
        with curve:
            stage.show("summed")
    with errors:
        stage.show("errors")
    stage.show("verdict")
    with live.lagging("buttons"):
        _buttons(contest, advice, ladder)
    if fit:
        stage.side_by_side(alone=1, weighted=1)
    _picture_caption(design, ladder.column)
    notes = notes_on(fit) if fit else design.notes
    with live.lagging("notes"):
        curve_controls.data_notes(
            bench, is_sine, [*notes, *sweep_notes(judge, found), *contest.notes(bench)]
        )
    _errors_table(found, diagnostics.size_title(ladder.form), design.family.error_title)
    if fit:
        _weights_table(stage, design.family.link)


def _at_size(forms: tuple[Basis, ...], size: int) -> Basis:
    return diagnostics.resized(forms[0], size)


@derived(doing="Validating each size")
def _swept(
    judge: diagnostics.Judge, forms: tuple[Basis, ...], is_sine: bool, progress: Progress = quietly
) -> tuple[diagnostics.FormSweep, diagnostics.Advice | None]:
    found = diagnostics.sweep(judge, forms, progress)
    return found, judge.advise(found.scores, Contest(judge, is_sine).current)


@derived(entries=32)
def _taken_apart(judge: diagnostics.Judge, form: Basis) -> tuple[Fit, CurveParts]:
    fit = judge.model_with(form).estimate(judge.design)
    return fit, curve_parts(fit, curve_controls.profile_of(fit.design.points, judge.column))


def _built(
    judge: diagnostics.Judge, forms: tuple[Basis, ...], is_sine: bool, size: int
) -> live.Frame:
    """Return the pictures at one size. A size that cannot be fitted has only its errors."""
    form, (found, advice) = _at_size(forms, size), _swept(judge, forms, is_sine)
    fit, fitted = None, dict[str, Figure | str]()
    with suppress(InputError):
        fit, parts = _taken_apart(judge, form)
        along = curve_controls.profile_of(fit.design.points, judge.column)
        weights = {
            "Shape φ": ["Constant", *parts.labels],
            "Weight w": [parts.constant, *parts.weights],
        }
        fitted = {
            "weights": html_table(weights),
            "alone": figures.alone_figure(parts, along),
            "weighted": figures.weighted_figure(parts, along),
            "summed": figures.summed_figure(fit, parts, along, is_sine),
        }
    titles = diagnostics.size_title(form), judge.design.family.error_title
    shown, method = found.scores[forms.index(form)], Contest(judge, is_sine).method
    return {
        **fitted,
        "errors": figures.errors_figure(found, advice, size, *titles),
        "verdict": html_sentence(_verdict(advice, shown, method, fit)),
    }


def _verdict(
    advice: diagnostics.Advice | None, shown: diagnostics.FormScore, method: str, fit: Fit | None
) -> str:
    said = ["No size of this basis can be validated on these rows."]
    if advice:
        said = [advice_sentence(advice, method, is_one_basis=True), size_sentence(advice, shown)]
    if fit and fit.test_score:
        said.append(training_and_test(fit))
    if fit and fit.design.is_exact:
        said.append("The curve passes through every point.")
    return " ".join(filter(None, said))


def _buttons(contest: Contest, advice: diagnostics.Advice | None, ladder: Ladder) -> None:
    """Offer the advised size and the one on show, unless they are in use already."""
    shown, current = ladder.form, contest.current
    in_use = shown if contest.is_sine else current and current.form
    offered = advice and (advice.simplest if advice.keeps_current else advice.choice).form

    def adopt(form: Basis | None) -> None:
        latest = ladder.latest_form()
        contest.adopt(form or latest)

    with st.container(horizontal=True, vertical_alignment="center"):
        if advice and offered and offered != in_use:
            is_advised = offered == advice.choice.form
            contest.button(size_name(offered), is_advised, "advised", partial(adopt, offered))
        if not contest.is_sine and shown not in (in_use, offered):
            contest.button(size_name(shown), False, "shown", partial(adopt, None))


def _picture_caption(design: Design, column: str) -> None:
    lines = [curve_controls.profile_of(design.points, column).note, design.family.link.about]
    if design.family.is_multiclass:
        baseline, *_, last = design.target.classes or ()
        lines.append(f"The weights shown are those of {last}, against {baseline}.")
    if len(design.points) > MOST_POINTS:
        lines.append(f"A random sample of {MOST_POINTS:,} rows is drawn; the numbers use all.")
    if any(lines):
        show.caption(" ".join(filter(None, lines)))


def _errors_table(found: diagnostics.FormSweep, size: str, error_title: str) -> None:
    with st.expander("Errors by flexibility"):
        texts = found.errors.map(lambda error: number(error, 5))
        titles = [f"{error_title}: training", f"{error_title}: validation", "Its standard error"]
        if "test" in texts:
            titles.append(f"{error_title}: test")
        show.table(texts.set_axis(titles, axis=1).rename_axis(size))
        show.caption(
            "Training error is measured on the rows that were fitted, so it flatters a flexible "
            "curve. For validation, knots, levels and scales are learnt again inside each fold."
        )


def _weights_table(stage: live.Stage, link: Link) -> None:
    with st.expander("The weights"):
        total = "⟦h⟧(x)" if link.is_identity else r"\text{sum}"
        show.formula(rf"{total} = w_0 + \textstyle\sum_j w_j\,\varphi_j(x)")
        stage.show("weights")
        show.caption(
            "The curve bends, yet it is linear in its weights, so the usual solvers find them. "
            "Powers are of u, the feature rescaled to run from −1 to 1; Fit gives the same curve "
            "in the feature’s own units."
        )
