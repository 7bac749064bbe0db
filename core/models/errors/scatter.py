"""Error bars against the scatter: the errors that hold when the bars may be too small."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Floats
from ..uncertainty import Errors

if TYPE_CHECKING:
    from ..fit import Fit


def allowing_for_scatter(fit: "Fit", found: Errors) -> Errors:
    """Return the errors of a fit with error bars, given those that its residuals alone call for.

    Bars that χ² bears out are trusted. If not, the variances are multiplied by χ² over its degrees
    of freedom, the square of Birge's ratio (1932). They never fall below what the bars give.
    """
    if not fit.summary.is_overdispersed:
        has_runs = found.kind == "ar1"
        return replace(found, rivals=("classical",)) if has_runs else Errors(is_automatic=True)
    if found.is_textbook:
        return replace(found, kind="quasi", is_overdispersed=True)
    return replace(found, is_overdispersed=True, rivals=(*found.rivals, "quasi"))


def bars_near(fit: "Fit", linear: Floats) -> Floats:
    """Return the error bar of a new row at each height: that of the rows fitted at like heights."""
    rows = fit.design.observations
    heights, places = np.unique(fit.linear_predictor, return_inverse=True)
    variances = np.bincount(places, rows.scales()) / np.bincount(places)
    return np.interp(linear, heights, np.sqrt(variances))
