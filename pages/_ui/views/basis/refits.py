"""The Basis page's view of bias and variance, as a basis grows or as a penalty does."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import demos, diagnostics
from core.design import Basis, Design, Gaussian, Penalty, Polynomial
from core.diagnostics import FLEXIBLE
from core.explain import loss_in_force, size_name
from core.families import PenaltyKind
from core.models import Model
from core.progress import Progress, quietly
from core.wording import number

from ...kit import curve_controls, html_sentence, live, show, widgets
from ...state import Workbench, choices, course, derived, settings
from . import figures
from .panels import choose_basis, choose_ladder

_MANY_BUMPS = Gaussian(24)  # as in Bishop's figure 3.5, where the rows allow so many
_STRENGTH_TITLE = "Penalty λ"
_SWEEPS = {"size": "By flexibility", "penalty": "By penalty"}


@dataclass(frozen=True, eq=False)
class TradeOff:
    """The refits at each size, or at each λ."""

    refits: dict[float, demos.Refits]
    table: pd.DataFrame

    @property
    def best(self) -> float:
        return float(self.table["expected"].idxmin())


def bias_and_variance(bench: Workbench, sine: demos.Sine, popover: DeltaGenerator) -> None:
    penalty, row = bench.penalty, live.dial_row("above")
    with row:
        swept = settings.SWEEP.among(_SWEEPS, "penalty" if penalty else "size")
        sweeps_penalty = widgets.segments("Sweep", swept, label_visibility="collapsed") == "penalty"
    design = curve_controls.sine_design(sine, _MANY_BUMPS if sweeps_penalty else Polynomial(3))
    design = curve_controls.in_course(design, course.current().convention)
    # A period that was typed for the sidebar's data is in other units, and is kept for it.
    period = settings.PERIOD if choices.get(settings.SINE) else settings.REFITS_PERIOD
    ladder = choose_ladder(design, choose_basis(design, row, FLEXIBLE), row, popover, period)
    kind = penalty.kind if penalty else "ridge"
    if sweeps_penalty:
        title, pictures = _STRENGTH_TITLE, st.container()
        shaped = _reshaped(design, ladder.form)
        sweep = _over_strengths(shaped, sine, kind)
        # An automatic λ was chosen for the sidebar's data, so the sine gets its own.
        typed = bench.strength if penalty else None
        usual = settings.REFITS_STRENGTH.usually(typed or sweep.best)
        with live.dial_row():
            strength = live.dial(title, usual, sweep.refits)
        stage = live.Stage(_at_strength, design, sine, ladder.forms, kind, ladder.size, strength)
    else:
        title, pictures = diagnostics.size_title(ladder.form), st.container()
        sweep = _over_sizes(design, sine, ladder.forms, penalty)
        stage = live.Stage(_at_size, sweep, ladder.forms, penalty, ladder.size)
    with pictures:
        stage.side_by_side(refits=1, trade_off=1)
    stage.show("balance")
    loss = loss_in_force(design, kind) if penalty or sweeps_penalty else ""
    show.caption(
        f"{demos.REFITS} samples of a noisy sine, not the sidebar’s data, each with fresh noise at "
        f"the same {sine.rows} values of x. The total is the squared error to expect on a new "
        f"point. {loss}"
    )
    with st.expander("The numbers"):
        titled = sweep.table.set_axis(["Bias²", "Variance", "Noise", "Total"], axis=1)
        show.table(titled.rename(index=lambda at: number(at, 3)).rename_axis(title))


@derived(entries=32)
def _reshaped(design: Design, form: Basis) -> Design:
    return Model(design.spec.with_form("x", form)).design(design)


@derived(doing="Refitting")
def _over_sizes(
    design: Design,
    sine: demos.Sine,
    forms: tuple[Basis, ...],
    penalty: Penalty | None,
    progress: Progress = quietly,
) -> TradeOff:
    refits: dict[float, demos.Refits] = {}
    for form in forms:
        refits[diagnostics.size_of(form)] = (
            _refits(_reshaped(design, form), sine, penalty) if penalty else demos.refit(sine, form)
        )
        progress(len(refits) / len(forms))
    return TradeOff(refits, demos.trade_off(sine, refits))


@derived(entries=2)
def _over_strengths(design: Design, sine: demos.Sine, kind: PenaltyKind) -> TradeOff:
    refits = demos.penalised_refits(sine, design, kind, demos.strengths_to_sweep(design, kind))
    return TradeOff(refits, demos.trade_off(sine, refits))


def _refits(design: Design, sine: demos.Sine, penalty: Penalty) -> demos.Refits:
    return demos.penalised_refits(sine, design, penalty.kind, (penalty.strength,))[penalty.strength]


def _at_size(
    sweep: TradeOff, forms: tuple[Basis, ...], penalty: Penalty | None, size: int
) -> live.Frame:
    form, best = (diagnostics.resized(forms[0], int(each)) for each in (size, sweep.best))
    held = f", with the sidebar’s {_spoken(penalty)}" if penalty else ""
    return {
        "refits": figures.refits_figure(sweep.refits[size]),
        "trade_off": figures.by_size_figure(sweep.table, size, diagnostics.size_title(form)),
        "balance": html_sentence(
            f"At {size_name(form)}{held}, {_reading(sweep.refits[size])}. Flexibility trades the "
            f"first for the second; their sum is least at {size_name(best)}."
        ),
    }


def _at_strength(
    design: Design,
    sine: demos.Sine,
    forms: tuple[Basis, ...],
    kind: PenaltyKind,
    size: int,
    strength: float,
) -> live.Frame:
    form, penalty = diagnostics.resized(forms[0], size), Penalty(kind, strength)
    shaped = _reshaped(design, form)
    sweep = _over_strengths(shaped, sine, kind)
    refits = sweep.refits.get(strength) or _refits(shaped, sine, penalty)
    table = demos.trade_off(sine, {strength: refits}).combine_first(sweep.table)
    return {
        "refits": figures.refits_figure(refits, figures.ABOVE_A_SLIDER),
        "trade_off": figures.by_strength_figure(table, strength, _STRENGTH_TITLE),
        "balance": html_sentence(
            f"With {_spoken(penalty)}, {_reading(refits)}. A stronger penalty trades the second "
            f"for the first; their sum is least at λ = {number(table['expected'].idxmin(), 3)}."
        ),
    }


def _spoken(penalty: Penalty) -> str:
    return f"{penalty.kind} at λ = {number(penalty.strength, 3)}"


def _reading(refits: demos.Refits) -> str:
    return (
        f"the average fit misses the truth by bias² = {number(refits.bias_squared, 3)}, and the "
        f"fits scatter around it with variance {number(refits.variance, 3)}"
    )
