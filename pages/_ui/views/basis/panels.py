"""The sections of the Basis page."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import InputError, diagnostics
from core.demos import REFITS, CurveParts, Sine, curve_parts, refit, trade_off
from core.design import Basis, Design, Fourier, Polynomial
from core.explain import advice_sentence, size_name, size_sentence, sweep_notes, training_and_test
from core.models import MOST_POINTS, Fit, fit_design
from core.progress import Progress, quietly
from core.wording import number

from ...kit import curve_controls, html_sentence, live, show, widgets
from ...state import Workbench, derived, notes_on, settings
from . import figures
from .contest import Contest

_forms_like = derived()(diagnostics.forms_like)
_usual_form = derived()(diagnostics.usual_form)
_trade_off = lru_cache(maxsize=16)(trade_off)


@dataclass(frozen=True)
class Ladder:
    """One feature's basis at each size on offer, and the size on show."""

    column: str
    forms: tuple[Basis, ...]
    size: live.Dial[int]

    @property
    def form(self) -> Basis:
        return _at_size(self.forms, self.size.value)


def choose_ladder(design: Design, popover: DeltaGenerator) -> Ladder:
    """It starts from the form that the feature has in the model, or else from a cubic."""
    with live.dial_row("above"):
        column = curve_controls.choose_feature(curve_controls.feature_names(design))
        current = diagnostics.form_in(design, column)
        current = current if current.flexibility else Polynomial(3)
        name = widgets.select("Basis", settings.BASIS.usually(current.name), width=220)
        form = current if name == current.name else _usual_form(design, column, name)
        if isinstance(form, Fourier):
            with popover:
                usual_period = settings.PERIOD.usually(float(form.period))
                form = replace(form, period=widgets.number("Period", usual_period, width=130))
        forms = _forms_like(design, column, form)
        sizes = [diagnostics.size_of(each) for each in forms]
        usual = min(diagnostics.size_of(form), sizes[-1])
        setting = settings.FLEXIBILITY.between(sizes[0], sizes[-1], usual)
        return Ladder(column, forms, live.dial(diagnostics.size_title(form), setting, sizes))


def build_a_curve(bench: Workbench, contest: Contest, ladder: Ladder) -> None:
    judge, is_sine, design = contest.judge, contest.is_sine, contest.judge.design
    pictures = st.container()
    found, advice = _swept(judge, ladder.forms, is_sine)
    stage = live.Stage(_built, judge, ladder.forms, is_sine, ladder.size)
    try:
        fit, parts = _taken_apart(judge, ladder.form)
    except InputError as error:
        fit = None
        with pictures:
            show.warning(str(error))
    else:
        with pictures:
            stage.side_by_side(alone=3, weighted=3, summed=4)
    left, right = st.columns([11, 9], vertical_alignment="center")
    with left:
        stage.show("errors")
    with right:
        stage.show("verdict")
        _buttons(contest, advice, ladder.form)
    _picture_caption(design, ladder.column)
    notes = notes_on(fit) if fit else design.notes
    curve_controls.data_notes(bench, is_sine, [*notes, *sweep_notes(judge, found)])
    _errors_table(found, diagnostics.size_title(ladder.form), design.family.error_title)
    if fit:
        _weights_table(parts)


def bias_and_variance(sine: Sine, ladder: Ladder) -> None:
    table = _trade_off(sine, ladder.forms)
    owner = curve_controls.sine_design(sine, ladder.forms[0])
    stage = live.Stage(_refitted, owner, sine, ladder.forms, ladder.size)
    stage.side_by_side(refits=1, trade_off=1)
    stage.show("balance")
    show.caption(
        f"{REFITS} samples of a noisy sine, not the sidebar’s data, each with fresh noise at the "
        f"same {sine.rows} values of x. The total is the squared error to expect on a new point."
    )
    with st.expander("The numbers"):
        titled = table.set_axis(["Bias²", "Variance", "Noise", "Total"], axis=1)
        show.table(titled.rename_axis(diagnostics.size_title(ladder.form)))


def _at_size(forms: tuple[Basis, ...], size: int) -> Basis:
    return diagnostics.resized(forms[0], size)


@derived(doing="Validating each size")
def _swept(
    judge: diagnostics.Judge, forms: tuple[Basis, ...], is_sine: bool, progress: Progress = quietly
) -> tuple[diagnostics.Sweep, diagnostics.Advice | None]:
    found = diagnostics.sweep(judge, forms, progress)
    return found, judge.advise(found.scores, Contest(judge, is_sine).current)


@derived(entries=32)
def _taken_apart(judge: diagnostics.Judge, form: Basis) -> tuple[Fit, CurveParts]:
    fit = fit_design(diagnostics.reshaped(judge.design, judge.column, form), judge.penalty)
    return fit, curve_parts(fit, curve_controls.profile_of(fit.design.observations, judge.column))


def _built(
    judge: diagnostics.Judge, forms: tuple[Basis, ...], is_sine: bool, size: int
) -> live.Frame:
    """A size that cannot be fitted has only its errors."""
    form, (found, advice) = _at_size(forms, size), _swept(judge, forms, is_sine)
    fit, pictures = None, {}
    with suppress(InputError):
        fit, parts = _taken_apart(judge, form)
        along = curve_controls.profile_of(fit.design.observations, judge.column)
        pictures = {
            "alone": figures.alone_figure(parts, along),
            "weighted": figures.weighted_figure(parts, along),
            "summed": figures.summed_figure(fit, parts, along, is_sine),
        }
    titles = diagnostics.size_title(form), judge.design.family.error_title
    shown, method = found.scores[forms.index(form)], Contest(judge, is_sine).method
    return {
        **pictures,
        "errors": figures.errors_figure(found, advice, size, *titles),
        "verdict": html_sentence(_verdict(advice, shown, method, fit)),
    }


def _refitted(_: Design, sine: Sine, forms: tuple[Basis, ...], size: int) -> live.Frame:
    table, form = _trade_off(sine, forms), _at_size(forms, size)
    here, best = table.loc[size], _at_size(forms, table["expected"].idxmin())
    return {
        "refits": figures.refits_figure(refit(sine, form)),
        "trade_off": figures.trade_off_figure(table, size, diagnostics.size_title(form)),
        "balance": html_sentence(
            f"At {size_name(form)}, the average fit misses the truth by bias² = "
            f"{number(here['bias_squared'], 3)}, and the fits scatter around it with variance "
            f"{number(here['variance'], 3)}. Flexibility trades the first for the second; their "
            f"sum is least at {size_name(best)}."
        ),
    }


def _verdict(
    advice: diagnostics.Advice | None, shown: diagnostics.Score, method: str, fit: Fit | None
) -> str:
    said = ["No size of this basis can be validated on these rows."]
    if advice:
        said = [advice_sentence(advice, method, is_one_basis=True), size_sentence(advice, shown)]
    if fit and fit.test_score:
        said.append(training_and_test(fit))
    if fit and fit.design.is_exact:
        said.append("The curve passes through every point.")
    return " ".join(filter(None, said))


def _buttons(contest: Contest, advice: diagnostics.Advice | None, shown: Basis) -> None:
    """The advised size stands out, and there is none when the user's model does as well."""
    current = contest.current
    offered = (
        [advice.simplest.form if advice.keeps_current else advice.choice.form] if advice else []
    )
    offered += [] if contest.is_sine else [shown]
    with st.container(horizontal=True, vertical_alignment="center"):
        for form in dict.fromkeys(offered):
            if form != (shown if contest.is_sine else current and current.form):
                is_advised = advice is not None and form == advice.choice.form
                contest.adopt_button(form, size_name(form), is_advised, size_name(form))


def _picture_caption(design: Design, column: str) -> None:
    lines = [curve_controls.profile_of(design.observations, column).note, design.family.about_link]
    if design.n_rows > MOST_POINTS:
        lines.append(f"A random sample of {MOST_POINTS:,} rows is drawn; the numbers use all.")
    if any(lines):
        show.caption(" ".join(filter(None, lines)))


def _errors_table(found: diagnostics.Sweep, size: str, error_title: str) -> None:
    with st.expander("Errors by flexibility"):
        texts = found.errors.map(lambda error: number(error, 5))
        titles = [f"{error_title}: training", f"{error_title}: validation", "Its standard error"]
        titles += [f"{error_title}: test"] * ("test" in texts)
        show.table(texts.set_axis(titles, axis=1).rename_axis(size))
        show.caption(
            "Training error is measured on the rows that were fitted, so it flatters a flexible "
            "curve. For validation, knots, levels and scales are learnt again inside each fold."
        )


def _weights_table(parts: CurveParts) -> None:
    with st.expander("The weights"):
        show.formula(r"ℎ(x) = w_0 + \textstyle\sum_j w_j\,\varphi_j(x)")
        shapes = pd.Index(["Constant", *parts.labels], name="Shape φ")
        show.table(pd.DataFrame({"Weight w": [parts.constant, *parts.weights]}, shapes))
        show.caption(
            "The curve bends, yet it is linear in its weights, so the usual solvers find them. "
            "Powers are of u, the feature rescaled to run from −1 to 1; Fit gives the same curve "
            "in the feature’s own units."
        )
