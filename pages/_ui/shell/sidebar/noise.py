"""Choosing what kind of thing the target is, and the finer points of its noise."""

import streamlit as st

from core.families import LOGISTIC, SOFTMAX

from ...kit import widgets
from ...state import choices, settings
from ...state.model.noise import NoiseOffer, target_kind

_EVERY_CLASS = ""  # no class has this name, since an empty cell is missing
_ABOUT_NOISE = {
    "number": "Gaussian noise gives least squares and the mean. Laplace noise gives the median, "
    "which a far-off row cannot pull.",
    "count": "A Poisson count’s variance equals its mean. A negative binomial one varies more.",
}


def choose_kind(noise: NoiseOffer) -> None:
    """Draw the kind of target, and whatever that kind needs."""
    # Getting a choice drops it if it does not fit, even where it has no input.
    for setting in (noise.families, noise.exposures, noise.trials):
        choices.get(setting)
    if len(noise.kinds) > 1:
        _choose_among_kinds(noise)
    if noise.family.has_classes:
        with st.container(key="inline_class"):
            _choose_class(noise)
    elif noise.family.takes_trials:
        advice = "The column of trials. The target is the number of successes, or their share."
        with st.container(key="inline_trials"):
            widgets.select("Out of", noise.trials, help=advice)
    elif noise.family.takes_exposure:
        advice = "The time or size that each count was made over. The model is then of a rate."
        with st.container(key="inline_exposure"):
            widgets.select("Exposure", noise.exposures, help=advice)


def _choose_among_kinds(noise: NoiseOffer) -> None:
    kinds, kind = noise.kinds, target_kind(noise.family)

    def keep(chosen: str) -> None:
        choices.put(settings.FAMILY, noise.usual_for(chosen).name)

    with st.container(key="inline_kind"):
        tie = widgets.bound("kind of target", kind, keep, kinds)
        st.selectbox("It is", list(kinds), list(kinds).index(kind), kinds.__getitem__, **tie)


def _choose_class(noise: NoiseOffer) -> None:
    options = {name: name for name in noise.classes}
    advice = "The class whose probability is modelled."
    if len(options) > 2 or noise.family.is_multiclass:
        options = {_EVERY_CLASS: f"All {len(options)}"} | options
        advice = "Model the probability of every class, or of one against all the others."
    chosen = choices.get(noise.positives) if noise.positives else _EVERY_CLASS

    def keep(name: str) -> None:
        choices.put(settings.POSITIVE, name or None)
        if (family := LOGISTIC if name else SOFTMAX) != noise.family:
            choices.put(settings.FAMILY, family.name)

    tie = widgets.bound(settings.POSITIVE.name, chosen, keep, options)
    at = list(options).index(chosen)
    st.selectbox("Class", list(options), at, options.__getitem__, help=advice, **tie)


def choose_noise(noise: NoiseOffer) -> None:
    """Draw the choice among the noises of one kind, if it has several."""
    kind = target_kind(noise.family)
    names = [family.name for family in noise.of_kind(kind)]
    if kind in _ABOUT_NOISE and len(names) > 1:
        titles = noise.families.options or {}
        offered = noise.families.among({name: titles[name] for name in names}, noise.family.name)
        widgets.select("Noise", offered, help=_ABOUT_NOISE[kind])
