"""A chip for each option that is switched on behind the sidebar's door, to switch it off by."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import streamlit as st

from core import InputError
from core.courses import COURSES, DIVISORS
from core.design import Basis, form_code
from core.models import ROW_ORDER
from core.wording import compact, listing

from ...kit import markdown
from ...state import Choices, Offer, Setting, choices, course, powers, settings
from ...state.model.noise import noise_title, target_kind
from ...state.model.rows import NONE

_ERRORS = {
    "auto": "Automatic errors",
    "classical": "Textbook errors",
    "quasi": "Errors for extra spread (quasi)",
    "hc1": "Errors for uneven spread (HC1)",
    "hc3": "Errors for uneven spread (HC3)",
    "cr2": "Errors for few groups (CR2)",
    "newey_west": "Errors for runs in time (Newey–West)",
}


class Option(NamedTuple):
    """A setting behind the door. It is switched on while its value is not the plain one."""

    setting: Setting[Any]
    words: str  # for its value as it stands
    plain: object = None  # the setting's default, unless the data can bring another

    @property
    def off(self) -> object:
        return self.setting.default if self.plain is None else self.plain

    def is_on(self, made: Choices) -> bool:
        return self.setting.read(made) != self.off


def show_chips(offer: Offer) -> None:
    shape = _of_curve(offer) if offer.curve.formula else _of_terms(offer)
    options = [*_of_noise(offer), *shape, *_of_target(offer), *_of_penalty(offer), *_of_rows(offer)]
    options.append(
        Option(settings.AXES, (settings.AXES.options or {})[settings.AXES.read(offer.made)])
    )
    if switched_on := [each for each in [*options, *_of_course()] if each.is_on(offer.made)]:
        with st.container(horizontal=True, gap="xsmall", key="chips"):
            for option in switched_on:
                st.button(
                    f"*Remove* {markdown(option.words)}",  # the first word is for a screen reader
                    f"chip {option.setting.name}",
                    on_click=_switch_off,
                    args=(option.setting, option.off),
                    icon=":material/close:",
                    icon_position="right",
                )


def _switch_off(setting: Setting[Any], off: object) -> None:
    choice = form_code(off) if isinstance(off, Basis) else off
    choices.put(setting, None if off == setting.default else choice)


def _of_noise(offer: Offer) -> Iterator[Option]:
    noise, family = offer.noise, offer.family
    if not family.has_classes:  # the choice of class is in view
        usual = noise.usual_for(target_kind(family))
        yield Option(noise.families, f"{noise_title(family)} noise", usual.name)


def _of_curve(offer: Offer) -> Iterator[Option]:
    yield Option(offer.curve.setting, "Typed curve", "")
    with suppress(InputError):  # the page says what is wrong with the formula
        for name in offer.curve.names:
            for pattern, sign in zip(
                settings.OF_A_PARAMETER, ("starts at", "≥", "≤", "="), strict=True
            ):
                if (value := pattern.of(name).read(offer.made)) is not None:
                    yield Option(pattern.of(name), f"{name} {sign} {compact(value, 6)}")


def _of_terms(offer: Offer) -> Iterator[Option]:
    degree = settings.DEGREE.read(offer.made)
    forms = {name: offer.form(name).read(offer.made) for name in offer.numeric}
    if powers(degree) in forms.values():
        yield Option(settings.DEGREE, f"Curve of degree {degree}")
    for name, form in forms.items():
        yield Option(offer.form(name), f"{name}: {form.title}", powers(degree))
    if pairs := [" × ".join(pair) for pair in offer.interactions]:
        yield Option(settings.INTERACTIONS, listing(pairs, most=3))
    if len(forms) > 1:
        yield Option(settings.CROSS, "Cross terms")
    yield Option(settings.INTERCEPT, "No intercept")


def _of_target(offer: Offer) -> Iterator[Option]:
    if offer.family.takes_transformed_target:
        yield Option(settings.LOG_TARGET, f"Log of {offer.target}")
        if not settings.LOG_TARGET.read(offer.made):
            words = f"{offer.target} to the power {compact(offer.target_power)}"
            yield Option(settings.TARGET_POWER, words)


def _of_penalty(offer: Offer) -> Iterator[Option]:
    words = f"{offer.penalties.read(offer.made).capitalize()} penalty"
    strength = settings.LAMBDA.read(offer.made)
    if strength and course.current().convention.takes_inverse(offer.family):
        words += f", C = {compact(1 / strength)}"
    elif strength is not None:
        words += f", λ = {compact(strength)}"
    yield Option(offer.penalties, words)


def _of_rows(offer: Offer) -> Iterator[Option]:
    rows = offer.rows
    kind = rows.error_kinds.read(offer.made)
    words = _ERRORS.get(kind, f"{(rows.error_kinds.options or {})[kind]} errors")
    yield Option(rows.error_kinds, words)
    groups, time = rows.clusters.read(offer.made), rows.times.read(offer.made)
    yield Option(rows.clusters, "No groups" if groups == NONE else f"Groups by {groups}")
    orders = {NONE: "No time order", ROW_ORDER: "Rows are in time order"}
    yield Option(rows.times, orders.get(time, f"Time order by {time}"))
    yield Option(offer.error_bars, f"Error bars: {offer.error_bars.read(offer.made)}"[:60], NONE)
    power = rows.weight_power.read(offer.made)
    raised = "" if power == 1 else f" to the power {compact(power)}"
    yield Option(rows.weights, f"Weighted by {rows.column(rows.weights)}{raised}")
    yield Option(rows.counts, f"Rows counted by {rows.column(rows.counts)}", NONE)


def _of_course() -> Iterator[Option]:
    offer = course.current()
    own, convention = offer.overrulings, offer.convention
    yield Option(settings.COURSE, f"Course: {offer.course.title}")
    yield Option(offer.symbols, f"Symbols as in {COURSES[offer.symbols.read(offer.made)].title}")
    yield Option(own["lambda_as"], f"λ as in {COURSES[convention.lambda_as].title}")
    terms = "standardised" if convention.standardise else "raw"
    yield Option(own["standardise"], f"Penalty on {terms} terms")
    intercept = "penalised" if convention.penalises_intercept else "not penalised"
    yield Option(own["penalises_intercept"], f"Intercept {intercept}")
    yield Option(own["ddof"], f"An SD divides by {DIVISORS[convention.ddof]}")
