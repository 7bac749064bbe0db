"""The passage of the reproducing script that replaces textbook errors by the fit's own kind.

It brings along the source of the very functions that the app calls, so the two cannot drift apart.
"""

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from .. import models
from ..models import Fit

_OPENING = '''
class Projection:
    """What the functions below ask of the columns. `basis` is an orthonormal one."""

    def __init__(self, basis):
        self.matrix = self.basis = basis
        self.n_cases, self.counted, self.total = len(basis), np.asarray, np.sum
        self.df = basis.shape[0] - basis.shape[1]
        leverages = np.sum(basis**2, axis=1)
        self.leverages = np.where(leverages > 1 - 1e-10, 1.0, leverages)
        lacking = 1 - self.part_of(np.ones(len(basis)))  # of a constant
        has_constant = np.mean(lacking**2) <= 1e-12
        self.constant = 0 * lacking if has_constant else lacking / np.linalg.norm(lacking)

    def part_of(self, values):
        return self.basis @ (self.basis.T @ values)

    def gram(self, sizes):
        return self.basis.T @ (self.basis * sizes[:, None] ** 2)


# From here to the next comment is Slopewise's own source.
Floats = Indices = np.ndarray
'''
_CLOSING = """
# The {title} errors, from the residuals in units of sigma.
span, e = Projection(Q), (y - fitted) / sigma
{call}
spread = sigma * np.linalg.inv(R) @ covariance.root
"""
_IN_TIME = "order = np.arange(m)  # the rows of data.csv are in time order\n"
_CALLS = {
    "hc1": "covariance = hc1(span, e)",
    "hc3": "covariance = hc3(span, e)",
    "cluster": "covariance = clustered(span, e, pd.factorize(clusters)[0])",
    "newey_west": _IN_TIME + "covariance = newey_west(span, e, order, lags={lags})",
    "ar1": _IN_TIME
    + "rho = error_correlation(span, e, order)\n"
    + "covariance = autoregressive(span, e, order, rho, spreads={spreads})",
}
_WHOLE_CLUSTERS = """\
# What rests on one whole cluster has nothing to tell its error by.
textbook_errors = np.linalg.norm({textbook}, axis=1)
spread[np.linalg.norm(spread, axis=1) < 1e-6 * textbook_errors] = np.nan
"""


def covariance(fit: Fit) -> str:
    """Python that sets `spread` to the fit's own kind of errors; nothing for the textbook's."""
    errors = fit.errors
    if errors.is_textbook:
        return ""
    spreads = "relative_spreads(unevenness(span, e))" if errors.is_uneven else None
    call = _CALLS[errors.kind].format(lags=errors.lags, spreads=spreads)
    closing = _CLOSING.format(title=errors.title, call=call)
    return "\n\n".join([_OPENING, *_source_behind(call)]) + f"\n{closing}"


def unknown_errors(fit: Fit, is_centred: bool) -> str:
    """Python that blanks the clustered errors which the data cannot give."""
    if fit.errors.cluster is None:
        return ""
    textbook = "sigma * expand @ np.linalg.inv(R)" if is_centred else "sigma * np.linalg.inv(R)"
    return _WHOLE_CLUSTERS.format(textbook=textbook)


def needs_order(fit: Fit) -> bool:
    return fit.errors.kind in ("newey_west", "ar1")


@cache
def _source_behind(call: str) -> tuple[str, ...]:
    """The source of all that this code needs from `models`, each part once."""
    return tuple(dict.fromkeys(_definitions(call, vars(models))))


def _definitions(code: str, scope: Mapping[str, Any]) -> Iterator[str]:
    """The constants, classes and functions that the code names, each after those that it needs."""
    for node in ast.walk(ast.parse(code)):
        if not isinstance(node, ast.Name) or node.id == "Projection":
            continue
        found = scope.get(node.id)
        if isinstance(found, float):
            yield f"{node.id} = {found!r}\n"
        elif getattr(found, "__module__", "").startswith(models.__name__):
            source = inspect.getsource(found)  # type: ignore[arg-type]
            yield from _definitions(source, vars(inspect.getmodule(found)))
            yield source
