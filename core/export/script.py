"""A short Python script that reproduces a fit from the cleaned data, without Slopewise.

Users' text enters the script only through `repr`, as a string literal.
"""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pandas as pd

from ..design import SECONDS, Design, Feature, Observations, Product, Variable
from ..models import Fit
from ..solvers import StandardTerms, condition_number, original_factor
from .script_errors import covariance, needs_order, unknown_errors
from .script_parts import OPENING, READING, results, solver
from .spreadsheets import inert

_IMPORTS = {
    "BSpline(": "from scipy.interpolate import BSpline",
    "(NamedTuple)": "from typing import NamedTuple",
    "scipy.signal.": "import scipy.signal",
    "special.chdtrc(": "from scipy import special",
    "expit(": "from scipy.special import expit",
}
_WORST_PLAIN_CONDITION = 1e4


def script_data(fit: Fit, frame: pd.DataFrame) -> pd.DataFrame:
    """The rows and columns of `frame` that the script reads, in the order that it needs."""
    rows = fit.design.observations
    data = pd.concat([_as_modelled(rows, rows.column(name)) for name in columns_used(fit)], axis=1)
    timeline = fit.inference.timeline
    return data.iloc[timeline.order if timeline and needs_order(fit) else rows.case_rows()]


def columns_used(fit: Fit) -> list[str]:
    """The model's columns, and those of any clusters or time order that its errors rest on."""
    clusters = filter(None, [fit.errors.cluster])
    times = fit.inference.timeline.columns if fit.inference.timeline and needs_order(fit) else ()
    return [*dict.fromkeys([*fit.design.spec.columns, *clusters, *times])]


def _as_modelled(observations: Observations, column: pd.Series) -> pd.Series:
    """The script knows a class by its name, so 1.0 has to be written as the 1 that names it."""
    is_target = column.name == observations.spec.target
    if is_target and observations.target.classes:
        return column.astype("category")
    is_number = column.dtype.kind == "f" or (is_target and column.dtype.kind == "b")
    return column.astype(float) if is_number else column


def script(fit: Fit) -> str:
    design, penalty = fit.design, fit.model.penalty
    has_products = any(len(product) > 1 for product in design.encoding.products)
    # A penalty is charged on products of centred features; otherwise centring only saves digits.
    convention = design.spec.convention
    is_centred = has_products and convention.centres_powers and convention.standardise
    centre = is_centred if penalty else _is_ill_conditioned(design)
    if penalty:
        penalty = replace(
            penalty, strength=penalty.strength * StandardTerms(design).share(penalty.kind)
        )
    sections = [
        _reading(design, fit.errors.cluster),
        _columns(design, centre),
        solver(design.spec, penalty),
        covariance(fit),
        _uncentring(design, has_errors=not penalty) if centre else "",
        unknown_errors(fit, centre),
        results(design.spec, has_errors=not penalty),
    ]
    body = "\n".join(filter(None, sections))
    extras = "".join(f"{line}\n" for use, line in _IMPORTS.items() if use in body)
    return f"{OPENING}{extras}\n{body}"


def _is_ill_conditioned(design: Design) -> bool:
    return condition_number(original_factor(design)) > _WORST_PLAIN_CONDITION


def _reading(design: Design, cluster: str | None) -> str:
    observations, target = design.observations, _column(design.spec.target)
    if observations.target.classes:
        target = f"({target} == {inert(observations.target.classes[1])!r}).astype(float)"
    else:
        target = f"{target}.astype(float)"
    if design.target.is_transformed:
        is_logged = design.target.is_logged
        target = f"np.log({target})" if is_logged else f"{target} ** {design.target.power!r}"
    lines = [READING, f"y = {target}"]
    for number, variable in enumerate(observations.variables.values(), start=1):
        lines.append(f"x{number} = {_values(variable)}")
    if design.spec.weights is not None:
        power = f" ** {design.spec.weight_power!r}" * (design.spec.weight_power != 1)
        lines.append(f"w = {_column(design.spec.weights)}.to_numpy(float){power}")
    if cluster is not None:
        lines.append(f"clusters = {_column(cluster)}.to_numpy()")
    if design.spec.counts is not None:
        lines.append("# A row that stands for several is in data.csv that many times.")
    return "\n".join(lines) + "\n"


def _column(name: str) -> str:
    return f"data[{inert(str(name))!r}]"


def _values(variable: Variable) -> str:
    column = _column(variable.name)
    if variable.origin is not None:
        zoned = ", utc=True" * bool(variable.origin.tz)
        since = f"pd.to_datetime({column}{zoned}) - pd.Timestamp({str(variable.origin)!r})"
        return f"({since}).dt.total_seconds() / {SECONDS[variable.unit]:.0f}  # {variable.unit}"
    return column if variable.is_category else f"{column}.astype(float)"


def _columns(design: Design, centre: bool) -> str:
    features = enumerate(design.encoding.features, start=1)
    curves = [code for number, feature in features for code in _curves(feature, f"x{number}")]
    lines = ["# Each factor is centred, and the coefficients are multiplied out below."] * centre
    lines.append("X = pd.DataFrame(index=data.index)")
    for label, product in zip(design.labels, design.encoding.products, strict=True):
        lines.append(f"X[{label!r}] = {_product(design, product, curves, centre)}")
    return "\n".join([*lines, "terms, X, y = X.columns, X.to_numpy(float), y.to_numpy()\n"])


def _curves(feature: Feature, x: str) -> list[str]:
    if feature.variable.levels is None:
        return feature.form.python(x, feature.knots)
    return [
        f"({x} == {inert(level)!r})" for level in feature.variable.levels[-len(feature.curves) :]
    ]


def _product(design: Design, product: Product, curves: list[str], centre: bool) -> str:
    factors = []
    for at, scaling in zip(product, design.encoding.scalings_of(product), strict=True):
        shift = scaling.shift * centre
        sign = "-" if shift > 0 else "+"
        factors.append(f"({curves[at]} {sign} {abs(shift)})" if shift else curves[at])
    powers = (
        f"{code} ** {power}" if power > 1 else code for code, power in Counter(factors).items()
    )
    return " * ".join(powers) or "1"


def _uncentring(design: Design, has_errors: bool) -> str:
    """The design's own conversion, for columns that are centred but not scaled."""
    encoding = design.encoding
    lines = ["# Column j of `expand` is centred term j, multiplied out into the plain terms."]
    lines.append(f"expand = np.zeros(({design.n_terms}, {design.n_terms}))")
    for j, (product, column) in enumerate(
        zip(encoding.products, design.conversion.columns, strict=True)
    ):
        scale = math.prod(Fraction(each.scale) for each in encoding.scalings_of(product))
        rows = sorted(at for at in column if column[at])
        lines.append(f"expand[{rows}, {j}] = {[float(column[at] * scale) for at in rows]}")
    lines.append(
        "theta, spread = expand @ theta, expand @ spread"
        if has_errors
        else "theta = expand @ theta"
    )
    return "\n".join(lines) + "\n"
