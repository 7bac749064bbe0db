"""Forms as short text, for addresses and files."""

from dataclasses import fields

from ..errors import InputError
from .bases import BASES, Basis


def form_code(form: Basis) -> str:
    """Return a form as a link writes it: its name, then its settings in order."""
    settings = (str(getattr(form, option.name)).removesuffix(".0") for option in fields(form))
    return ":".join([form.name, *settings])


def form_from_code(code: str) -> Basis:
    """Return the form that a code stands for. Settings left off the end take their defaults."""
    name, *settings = code.split(":")
    try:
        options = fields(BASES[name])[: len(settings)]
        kinds = [int if isinstance(option.default, int) else float for option in options]
        return BASES[name](*(kind(text) for kind, text in zip(kinds, settings, strict=True)))
    except (KeyError, ValueError):
        raise InputError(f"{code} is not a form that a feature can take.") from None
