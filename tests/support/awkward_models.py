"""Models that a page must withstand, as keywords for `open_page`."""

import numpy as np
import pandas as pd

HOSTILE_X, HOSTILE_Y = "<b>a</b> [a](b) :red[x] a_b%", "price ($) *net* $x$ Größe m²"


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def _upload(x, y, names=("x", "y"), **address):
    content = csv(**dict(zip(names, (x, y), strict=True)))
    return {"upload": content, "features": names[0], "target": names[1], **address}


_X = np.arange(1.0, 21)
_Y = 2 * _X + np.random.default_rng(0).normal(size=20)

AWKWARD_MODELS = {
    "several features": {"example": "longley"},
    "categories": {"example": "penguins"},
    "only a category": {"example": "penguins", "features": "Species", "intercept": "false"},
    "dates and a basis": {"example": "co2"},
    "years to the fifth": {"example": "nile", "degree": 5},
    "log target": {"example": "engel", "log_target": "true"},
    "no features": {"example": "engel", "features": ""},
    "no intercept": {"example": "engel", "intercept": "false"},
    "as many coefficients as rows": {"example": "loans", "degree": 2},
    "leverage 1": {"example": "anscombe", "target": "y4", "features": "x4"},
    "exact": _upload(_X, 0.1 * _X + 0.3),
    "two rows": _upload([1.5, 2.5], [3.5, 7.25]),
    "constant feature": _upload(0 * _X + 3, _Y),
    "huge": _upload(_X * 1e100, _Y * 1e140),
    "tiny": _upload(_X * 1e-100, _Y * 1e-140),
    "far apart": _upload(_X * 1e-100, _Y * 1e100),
    "timestamps": _upload(_X + 1.7e12, _Y + 1e12),
    "hostile names": _upload(_X, _Y, (HOSTILE_X, HOSTILE_Y)),
}
