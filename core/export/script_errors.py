"""The passage of fit.py that replaces the textbook's errors by the fit's own kind.

It holds no formula of its own. It asks statsmodels, or else brings along the source of the very
function that the app calls.
"""

from ..design import ModelSpec
from ..models import COVARIANCES, Projection, smoothed_curvature, widest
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
_ALWAYS = {"Projection": Projection, "widest": widest, "smoothed_curvature": smoothed_curvature}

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

_WORKING_CLASSES = """\
# The fit ends as least squares, with K rows for each row. The first is given its whole miss.
sizes, directions = np.linalg.eigh(variances)
roots = np.sqrt(np.maximum(sizes, 1e-15))
misses = np.einsum("nk,nkj->nj", is_class[:, 1:] - h, directions) / roots
turns, e = np.linalg.qr(misses[:, :, None], mode="complete")
rows = np.einsum("nji,nkj,nj,np->nikp", turns, directions, roots, X).reshape(e.size, K * p)
{weighting}e, sigma = e.ravel(), 1
Q, R = np.linalg.qr(rows{times_counts})
back = np.linalg.inv(R)"""
_WEIGHTED_CLASSES = """\
rows, e = rows * np.sqrt(weights).repeat(K)[:, None], e * np.sqrt(weights)[:, None, None]
"""

_SIDES = """\
# A row pulls on a median fit only by its side. How far the fit moves depends on how crowded it is.
misses = np.where(np.abs(y - fitted) > 1e-12 * np.abs(y).max(), {weights}(y - fitted), 0)
Q, R = np.linalg.qr(({weights}X.T).T{times_counts})
sides = np.sign(misses)
e, sigma = sides * np.sqrt((m - p) / np.sum({counts}sides**2)), 1"""
_CROWDING = "back = np.linalg.inv(smoothed_curvature(span, misses) @ R)"


def errors_passage(recipe: Recipe) -> str:
    """Return Python for the fit's own kind of errors, or nothing for the textbook's.

    It sets `covariance` and `df` by statsmodels, or else a list of `covariances`.
    """
    errors = recipe.errors
    if errors.is_textbook and not has_own_source(recipe):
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
    if not spec.family.has_curvature:
        return not (recipe.penalty or errors.wandering)
    is_plain = spec.family.is_least_squares and spec.counts is None and not recipe.has_full_leverage
    is_there = is_plain and errors.kind in _IN_STATSMODELS and not errors.rivals
    return not (errors.is_textbook or errors.wandering or is_there)


def has_weights(spec: ModelSpec) -> bool:
    """Whether the script has `weights`, of which any trials are a factor."""
    return spec.weights is not None or spec.trials is not None


def group_names(recipe: Recipe) -> list[str]:
    """Return the script's variable for each column of groups."""
    return [f"groups{at + 1}" if at else "groups" for at in range(len(recipe.errors.clusters))]


def _own_calls(recipe: Recipe) -> str:
    """Return Python that calls the app's functions, with the residuals in units of σ."""
    spec, errors = recipe.spec, recipe.errors
    identity, each = _identity(spec), ".repeat(K)" if spec.family.is_multiclass else ""
    if spec.counts is None:
        span, order = f"Projection(Q, {identity})", "np.arange(m)"
    else:
        span = f"Projection(Q / np.sqrt(counts{each})[:, None], {identity}, counts{each})"
        order = "np.repeat(np.arange(len(y)), counts.astype(int))"
    lines = [_residuals(recipe), f"span = {span}"]
    if not spec.family.has_curvature:
        lines.append(_CROWDING)
    if spec.family.is_multiclass:
        order = f"K * {order}"
    if "order" in needs_of(errors):
        lines.append(f"order = {order}")
    if "steps" in needs_of(errors):
        lines.append("steps = np.ones(len(order))  # the periods since the case before")
    if STEPS in recipe.data:
        rows = ":" if spec.counts is None else "(np.cumsum(counts) - counts).astype(int)"
        lines.append(f'steps[{rows}] = [float(each or "inf") for each in data["{STEPS}"]]')
    calls = [] if errors.clusters else [_call(recipe, errors.kind)]
    for name, clusters in zip(group_names(recipe), errors.clusters, strict=True):
        call = f"{COVARIANCES[errors.kind].__name__}(span, e, {name}{each})"
        calls.append(f"{call}._replace(blind=None)" if clusters.has_own_terms else call)
    calls += [_call(recipe, kind) for kind in errors.rivals]
    return "\n".join([*lines, f"covariances = [{', '.join(calls)}]"]) + "\n"


def _identity(spec: ModelSpec) -> str:
    return "np.eye(K * p)" if spec.family.is_multiclass else "np.eye(p)"


def _residuals(recipe: Recipe) -> str:
    spec, e = recipe.spec, "e = (y - fitted) / sigma"
    counts = "" if spec.counts is None else "counts * "
    repeated = "counts.repeat(K)" if spec.family.is_multiclass else "counts"
    times_counts = f" * np.sqrt({repeated})[:, None]" if counts else ""
    if spec.family.is_multiclass:
        weighting = _WEIGHTED_CLASSES if has_weights(spec) else ""
        return _WORKING_CLASSES.format(weighting=weighting, times_counts=times_counts)
    if not spec.family.has_curvature:
        weights = "weights * " if has_weights(spec) else ""
        return _SIDES.format(weights=weights, counts=counts, times_counts=times_counts)
    if not spec.family.is_least_squares:
        weights = "weights" if has_weights(spec) else "1"
        working = _WORKING_ROWS.format(weights=weights, counts=counts)
        return f"{working}{e} * slopes * np.sqrt(working)"
    if spec.weights is None:
        return e
    return f"{e} * np.sqrt({'shares' if spec.counts is None else 'shares / counts'})"


def _call(recipe: Recipe, kind: str) -> str:
    if kind == "classical":
        df = "m - p" if recipe.spec.estimates_scale else "np.inf"
        has_stacks = recipe.has_own_df and recipe.errors.is_textbook
        stacks = ", hc2(span, e).stacks" if has_stacks else ""
        return f"Covariance({_identity(recipe.spec)}, {df}, 1.0{stacks})"
    arguments = [
        f"{need}={need if need in ('order', 'steps') else getattr(recipe.errors, need)}"
        for need in needs_of_kind(kind)
    ]
    return f"{COVARIANCES[kind].__name__}({', '.join(['span', 'e', *arguments])})"
