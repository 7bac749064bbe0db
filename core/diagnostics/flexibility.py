"""One feature's basis at every size."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd

from ..design import BASES, Basis, Design, Fourier

FLEXIBLE = {name: basis for name, basis in BASES.items() if basis.flexibility}
_USUAL_LARGEST = {"degree": 12, "count": 16, "harmonics": 8}


def size_of(form: Basis) -> int:
    return int(getattr(form, form.flexibility)) if form.flexibility else 1


def resized(form: Basis, size: int) -> Basis:
    return replace(form, **{str(form.flexibility): size})


def width(form: Basis) -> int:
    """Return how many terms the form gives the feature."""
    return sum(curve.degree for curve in form.curves(""))


def size_title(form: Basis) -> str:
    """Return what its size is called: Degree, Functions or Harmonics."""
    return next(each.metadata["title"] for each in fields(form) if each.name == form.flexibility)


def usual_form(design: Design, column: str, name: str) -> Basis:
    """Return the form that this basis starts at, which is the feature's own if it has one.

    A cycle starts out as long as the data, on a trend so that its two ends need not meet.
    """
    if (own := design.spec.form_of(column)).name == name:
        return own
    if name != Fourier.name:
        return FLEXIBLE[name]()
    extent = float(np.ptp(design.observations.inputs[column])) or 1.0
    return Fourier(period=float(np.clip(float(f"{extent:.4g}"), 1e-100, 1e100)), trend=1)


def sizes_for(design: Design, column: str, form: Basis) -> tuple[int, ...]:
    """Return the usual sizes, as far as the feature has enough distinct values for them."""
    (setting,) = (each for each in fields(form) if each.name == form.flexibility)
    smallest = setting.metadata["range"][0]
    largest = max(_USUAL_LARGEST.get(setting.name, 12), size_of(form))
    room = len(pd.unique(design.observations.inputs[column])) - design.spec.intercept
    larger = range(smallest + 1, largest + 1)
    return (smallest, *(size for size in larger if width(resized(form, size)) <= room))


def forms_like(design: Design, column: str, form: Basis) -> tuple[Basis, ...]:
    return tuple(resized(form, size) for size in sizes_for(design, column, form))
