"""The passage of fit.py that replaces the textbook's errors by the fit's own kind.

It holds no formula of its own. It asks statsmodels, or else brings along the source of the very
function that the app calls.
"""

from ..models import COVARIANCES, Projection, widest
from .own_source import source_behind
from .recipe import STEPS, Recipe, needs_of, needs_of_kind

_IN_STATSMODELS = {
    "hc1": 'cov_type="HC1"',
    "hc3": 'cov_type="HC3"',
    "cluster": 'cov_type="cluster", cov_kwds=dict(groups=groups)',
    "newey_west": 'cov_type="HAC", cov_kwds=dict(maxlags={errors.lags}, use_correction=True)',
}

_OWN_SOURCE = """\
# The {title} errors need some of Slopewise's own source, which follows. The fit goes on after it.
Floats = Indices = np.ndarray


def row_blocks(n_rows, n_columns):
    return [slice(None)]  # all the rows at once


{source}

"""
_STAND_INS = ("row_blocks",)
_ALWAYS = {"Projection": Projection, "widest": widest}

_WITHHELD = """\
# These series wander like random walks, so no standard errors hold. Fit their changes instead.
covariance, df = np.full((p, p), np.nan), m - p
"""

_WORKING_ROWS = """\
# The fit ends as least squares, with these weights. Q and `back` are made again with them.
slopes, sigma = family.link.deriv(fitted), np.sqrt(result.scale)
working = {weights} / (slopes**2 * family.variance(fitted))
Q, R = np.linalg.qr(X * np.sqrt({counts}working)[:, None])
back = np.linalg.inv(R)
"""


def errors_passage(recipe: Recipe) -> str:
    """Return Python for the fit's own kind of errors, or nothing for the textbook's.

    It sets `covariance` and `df` by statsmodels, or else a list of `covariances`.
    """
    errors = recipe.errors
    if errors.is_textbook:
        return ""
    if errors.wandering:
        return _WITHHELD
    heading = f"# The {errors.title} errors."
    if errors.rivals:
        heading += " Each is by whichever of the covariances gives the widest interval."
    if "order" in needs_of(errors):
        heading += " The rows of data.csv are in time order."
    if not has_own_source(recipe):
        options = _IN_STATSMODELS[errors.kind].format(errors=errors)
        misses = "y - fitted" if recipe.spec.weights is None else "np.sqrt(shares) * (y - fitted)"
        df = "groups.max()  # one less than there are groups" if errors.clusters else "m - p"
        covariance = f"sm.OLS({misses}, Q).fit({options}).cov_params()"
        return f"{heading}\ncovariance = {covariance}\ndf = {df}\n"
    calls = _own_calls(recipe)
    scope = {function.__name__: function for function in COVARIANCES.values()}
    source = source_behind(f"{calls}widest", scope | _ALWAYS, _STAND_INS)
    return f"{_OWN_SOURCE.format(title=errors.title, source=source)}{heading}\n{calls}"


def has_own_source(recipe: Recipe) -> bool:
    """Whether the errors are beyond statsmodels, as with counts or a leverage of 1."""
    spec, errors = recipe.spec, recipe.errors
    is_plain = spec.family.is_least_squares and spec.counts is None and not recipe.has_full_leverage
    is_there = is_plain and errors.kind in _IN_STATSMODELS and not errors.rivals
    return not (errors.is_textbook or errors.wandering or is_there)


def group_names(recipe: Recipe) -> list[str]:
    """Return the script's variable for each column of groups."""
    return [f"groups{at + 1}" if at else "groups" for at in range(len(recipe.errors.clusters))]


def _own_calls(recipe: Recipe) -> str:
    """Return Python that calls the app's functions, with the residuals in units of σ."""
    spec, errors = recipe.spec, recipe.errors
    if spec.counts is None:
        span, order = "Projection(Q, np.eye(p))", "np.arange(m)"
    else:
        span = "Projection(Q / np.sqrt(counts)[:, None], np.eye(p), counts)"
        order = "np.repeat(np.arange(len(y)), counts.astype(int))"
    lines = [_residuals(recipe), f"span = {span}"]
    if "order" in needs_of(errors):
        lines.append(f"order = {order}")
    if "steps" in needs_of(errors):
        lines.append("steps = np.ones(len(order))  # the periods since the case before")
    if STEPS in recipe.data:
        rows = ":" if spec.counts is None else "(np.cumsum(counts) - counts).astype(int)"
        lines.append(f'steps[{rows}] = [float(each or "inf") for each in data["{STEPS}"]]')
    calls = [] if errors.clusters else [_call(recipe, errors.kind)]
    for name, clusters in zip(group_names(recipe), errors.clusters, strict=True):
        call = f"{COVARIANCES[errors.kind].__name__}(span, e, {name})"
        calls.append(f"{call}._replace(blind=None)" if clusters.has_own_terms else call)
    calls += [_call(recipe, kind) for kind in errors.rivals]
    return "\n".join([*lines, f"covariances = [{', '.join(calls)}]"]) + "\n"


def _residuals(recipe: Recipe) -> str:
    spec, e = recipe.spec, "e = (y - fitted) / sigma"
    if not spec.family.is_least_squares:
        weights = "1" if spec.weights is None else "weights"
        counts = "" if spec.counts is None else "counts * "
        working = _WORKING_ROWS.format(weights=weights, counts=counts)
        return f"{working}{e} * slopes * np.sqrt(working)"
    if spec.weights is None:
        return e
    return f"{e} * np.sqrt({'shares' if spec.counts is None else 'shares / counts'})"


def _call(recipe: Recipe, kind: str) -> str:
    if kind == "classical":
        df = "m - p" if recipe.spec.family.estimates_scale else "np.inf"
        return f"Covariance(np.eye(p), {df}, 1.0)"
    arguments = [
        f"{need}={need if need in ('order', 'steps') else getattr(recipe.errors, need)}"
        for need in needs_of_kind(kind)
    ]
    return f"{COVARIANCES[kind].__name__}({', '.join(['span', 'e', *arguments])})"
