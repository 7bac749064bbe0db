"""Choosing a feature's form on the Basis page: adopting one, and all of them side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core import InputError, diagnostics
from core.design import Basis, Design, Fourier, Penalty, form_code
from core.explain import advice_sentence, form_name, judge_notes, size_name, with_std_error
from core.models import Model
from core.validation import Split
from core.wording import counted, number

from ...kit import curve_controls, markdown, show, widgets
from ...kit.figures import Figure
from ...state import Setting, Workbench, choices, derived, progress_bar, settings
from . import figures

_MOST_IN_A_ROW = 5
_ADOPTING = "Gives the feature this form on every page."


@dataclass(frozen=True)
class Contest:
    """The forms of one feature, against the user's model. The noisy sine has no such model."""

    judge: diagnostics.Judge
    is_sine: bool

    @classmethod
    def of(
        cls, bench: Workbench, design: Design, column: str, split: Split, is_sine: bool
    ) -> "Contest":
        return cls(_judge(design, column, split, None if is_sine else bench.penalty), is_sine)

    @property
    def current(self) -> diagnostics.FormScore | None:
        judge = self.judge
        return None if self.is_sine else judge.score(judge.design.spec.form_of(judge.column))

    @property
    def method(self) -> str:
        return self.judge.split.name(self.judge.design)

    def notes(self, bench: Workbench) -> list[str]:
        if self.is_sine and bench.penalty_kind:
            return [
                "The sidebar’s penalty is not used here. Bias and variance tries it on the sine."
            ]
        return []

    def button(self, words: str, is_advised: bool, key: str, adopt: Callable[[], None]) -> None:
        st.button(
            f"{'Show' if self.is_sine else 'Use'} {words}".strip(),
            key=f"adopt {key}",
            type="primary" if is_advised else "secondary",
            on_click=adopt,
            help=None if self.is_sine else _ADOPTING,
        )

    def adopt(self, form: Basis) -> None:
        if self.is_sine:
            choices.forget(settings.BASIS_VIEW)
            choices.put(settings.BASIS, form.name)
            choices.put(settings.FLEXIBILITY, diagnostics.size_of(form))
            return
        period = choices.get(settings.PERIOD)
        choices.put(settings.FORM.of(self.judge.column), form_code(form))
        # From here on, follow the sidebar. Only a Fourier form takes a typed period there.
        choices.forget(settings.BASIS, settings.FLEXIBILITY)
        choices.put(settings.PERIOD, None if isinstance(form, Fourier) else period)
        st.toast(f"Every page now uses: {form_name(form)}.", icon=":material/check:")


def choose_period(design: Design, column: str, setting: Setting[float]) -> float:
    usual = diagnostics.usual_form(design, column, Fourier.name)
    assert isinstance(usual, Fourier)
    advice = "The length of one cycle of the Fourier basis, in the feature’s units."
    return widgets.number("Period", setting.usually(float(usual.period)), width=130, help=advice)


def side_by_side(bench: Workbench, contest: Contest, period: float) -> None:
    judge = contest.judge
    with progress_bar("Validating every basis") as progress:
        bases, current = diagnostics.each_basis(judge, progress, period=period), contest.current
        plain = [] if contest.is_sine else diagnostics.plain_forms(judge)
    others = [score for score in (*plain, *bases) if score is not current]
    advice = judge.advise(others, current)
    scores = [current, *others] if current else others
    per_row = len(scores) if len(scores) <= _MOST_IN_A_ROW else (len(scores) + 1) // 2
    places = [place for _ in scores[::per_row] for place in st.columns(per_row, gap="xsmall")]
    with st.spinner("Fitting…"):
        for at, (place, score) in enumerate(zip(places, scores, strict=False)):
            with place, st.container(border=True, gap="xxsmall", height="stretch"):
                _card(contest, score, advice, f"form {at}")
    show.sentence(
        advice_sentence(advice, contest.method) if advice else "No form can be validated here."
    )
    show.caption(
        f"{judge.design.family.error_title} on the same unseen rows, ± one standard "
        "error. Each basis is at the smallest size within one standard error of its own best. The "
        f"pictures are along {judge.column}, with at most {figures.THUMBNAIL_POINTS} rows. "
        f"The Fourier basis has a period of {number(period)}. "
        f"{curve_controls.profile_of(judge.design.points, judge.column).note}"
    )
    refusals = [score.refusal for score in scores if score.refusal]
    notes = [*judge.design.notes, *judge_notes(judge), *refusals, *contest.notes(bench)]
    curve_controls.data_notes(bench, contest.is_sine, notes)


def _card(
    contest: Contest, score: diagnostics.FormScore, advice: diagnostics.Advice | None, key: str
) -> None:
    form, is_advised = score.form, advice is not None and score is advice.choice
    title = "Straight line" if form == Basis() else form.title
    size = size_name(form) if form.flexibility else counted(diagnostics.width(form), "term")
    st.markdown(f"**{markdown(title)}** :small[{size}]")
    is_fitted = True
    try:
        show.chart(_thumbnail(contest.judge, form, contest.is_sine), key)
    except InputError:
        show.caption("It cannot be fitted.")
        is_fitted = False
    with st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    ):
        error = with_std_error(score) if score.is_judged else "Not validated"
        st.markdown(f"**{error}**" if is_advised else error, width="content")
        if score is contest.current:
            st.badge(
                "Yours: keep" if is_advised else "Yours", color="green" if is_advised else "gray"
            )
        elif is_fitted:
            contest.button("★" if is_advised else "", is_advised, key, partial(contest.adopt, form))


@derived(entries=4)
def _judge(design: Design, column: str, split: Split, penalty: Penalty | None) -> diagnostics.Judge:
    return diagnostics.Judge(Model(design.spec, penalty), design, column, split)


@derived(entries=24)
def _thumbnail(judge: diagnostics.Judge, form: Basis, is_sine: bool) -> Figure:
    fit = judge.model_with(form).estimate(judge.design)
    along = curve_controls.profile_of(fit.design.points, judge.column)
    return figures.thumbnail_figure(fit, along, is_sine)
