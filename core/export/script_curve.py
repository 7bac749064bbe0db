"""The passage of fit.py that fits a typed curve, and leaves its Jacobian in X."""

import ast
from collections.abc import Mapping

from ..curves import CurveSpec
from ..design import Tangent
from ..steps import Tree

_SIGNS = {"+": "+", "-": "-", "*": "*", "/": "/", "^": "**"}
_FUNCTIONS = {
    **{"asin": "np.arcsin", "acos": "np.arccos", "atan": "np.arctan"},
    **{"min": "np.minimum", "max": "np.maximum", "erf": "special.erf", "logistic": "expit"},
}

_CURVE = """\
terms = {names!r}


@np.errstate(all="ignore")
def curve(theta):
    b = dict(zip(terms, theta)){fixed}
    return np.asarray({heights})


# Slopewise's search found this valley, and scipy finds its bottom. A unit is about how far a
# parameter has to move to carry the curve across the range of y.
start, unit = np.array({start}), np.array({units})
y, m, p = y.to_numpy(), {m}, len(terms)
found = scipy.optimize.least_squares(
    lambda z: {roots}(curve(start + unit * z){plus_offset} - y) / np.ptp(y),
    np.zeros(p),
    jac="3-point",
    ftol=1e-14,
    xtol=1e-14,
    gtol=1e-14,{bounds}
)
theta = start + unit * found.x
# Near there the curve is a linear model, whose columns X are its slopes along the parameters.
nudges = np.diag(1e-6 * unit)
X = np.transpose([(curve(theta + h) - curve(theta - h)) / (2 * h.sum()) for h in nudges])
"""
_BOUNDS = '\n    bounds=(np.array([{}, {}]) - start) / unit,\n    method="dogbox",'


def curve_passage(tangent: Tangent, spread: float, blanks: dict[str, str]) -> str:
    """Return Python that sets `theta` and `X`, for a target whose range is `spread`."""
    curve = tangent.curve
    fixed = {each.name: float(each.start or 0) for each in curve.parameters if each.is_fixed}
    ends = (str(each.tolist()).replace("inf", "np.inf") for each in curve.bounds)
    return _CURVE.format(
        names=list(curve.names),
        fixed=f" | {fixed!r}  # with those that are fixed" if fixed else "",
        heights=as_python(curve.tree, _in_the_script(curve)),
        start=tangent.values.tolist(),
        units=[float(f"{spread * each:.1e}") for each in tangent.units],
        bounds=_BOUNDS.format(*ends) if curve.is_bounded else "",
        **blanks,
    )


def _in_the_script(curve: CurveSpec) -> dict[str, str]:
    own = {each.name: f"b[{each.name!r}]" for each in curve.parameters}
    return own | {name: f"x{curve.features.index(column) + 1}" for name, column in curve.columns}


def as_python(tree: Tree, names: Mapping[str, str]) -> str:
    """Return the formula as Python, with this code for each name and the fewest brackets."""
    return ast.unparse(ast.parse(_in_brackets(tree, names)))


def _in_brackets(tree: Tree, names: Mapping[str, str]) -> str:
    if tree.kind == "number":
        return repr(float(tree.text)).replace("inf", "np.inf")
    if tree.kind != "call":
        return names.get(tree.text, "np.pi")  # the only constant
    parts = [_in_brackets(part, names) for part in tree.parts]
    if tree.text in _SIGNS:
        return f"(-{parts[0]})" if len(parts) == 1 else f"({_SIGNS[tree.text].join(parts)})"
    return f"{_FUNCTIONS.get(tree.text, f'np.{tree.text}')}({', '.join(parts)})"
