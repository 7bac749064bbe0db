"""Choosing a feature's form on the Basis page: adopting one, and all of them side by side."""

from dataclasses import dataclass

import streamlit as st

from core import InputError, diagnostics
from core.design import Basis, Design, Penalty, form_code
from core.explain import advice_sentence, form_name, judge_notes, size_name, with_std_error
from core.models import fit_design
from core.validation import Split
from core.wording import counted

from ...kit import curve_controls, markdown, show
from ...kit.figures import Figure
from ...state import Workbench, choices, derived, progress_bar, settings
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
    def current(self) -> diagnostics.Score | None:
        judge = self.judge
        return (
            None if self.is_sine else judge.score(diagnostics.form_in(judge.design, judge.column))
        )

    @property
    def method(self) -> str:
        return self.judge.split.name(self.judge.design.n_rows)

    def adopt_button(self, form: Basis, words: str, is_advised: bool, key: str) -> None:
        st.button(
            f"{'Show' if self.is_sine else 'Use'} {words}".strip(),
            key=f"adopt {key}",
            type="primary" if is_advised else "secondary",
            on_click=self._adopt,
            args=[form],
            help=None if self.is_sine else _ADOPTING,
        )

    def _adopt(self, form: Basis) -> None:
        if self.is_sine:
            choices.forget(settings.BASIS_VIEW)
            choices.put(settings.BASIS, form.name)
            choices.put(settings.FLEXIBILITY, diagnostics.size_of(form))
            return
        choices.put(settings.FORM.of(self.judge.column), form_code(form))
        choices.forget(
            settings.BASIS, settings.FLEXIBILITY, settings.PERIOD
        )  # from here on, follow the sidebar
        st.toast(f"Every page now uses: {form_name(form)}.", icon=":material/check:")


def side_by_side(bench: Workbench, contest: Contest) -> None:
    judge = contest.judge
    with progress_bar("Validating every basis") as progress:
        bases, current = diagnostics.each_basis(judge, progress), contest.current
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
        f"{curve_controls.profile_of(judge.design.observations, judge.column).note}"
    )
    refusals = [score.refusal for score in scores if score.refusal]
    curve_controls.data_notes(
        bench, contest.is_sine, [*judge.design.notes, *judge_notes(judge), *refusals]
    )


def _card(
    contest: Contest, score: diagnostics.Score, advice: diagnostics.Advice | None, key: str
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
            contest.adopt_button(form, "★" * is_advised, is_advised, key)


@derived(entries=4)
def _judge(design: Design, column: str, split: Split, penalty: Penalty | None) -> diagnostics.Judge:
    return diagnostics.Judge(design, column, split, penalty)


@derived(entries=24)
def _thumbnail(judge: diagnostics.Judge, form: Basis, is_sine: bool) -> Figure:
    fit = fit_design(diagnostics.reshaped(judge.design, judge.column, form), judge.penalty)
    along = curve_controls.profile_of(fit.design.observations, judge.column)
    return figures.thumbnail_figure(fit, along, is_sine)
