"""The passage of fit.py that replaces the textbook's errors by the fit's own kind.

It holds no formula of its own. It asks statsmodels, or else brings along the source of the very
function that the app calls.
"""

from ..models import COVARIANCES, Projection
from .own_source import source_behind
from .recipe import Recipe, needs_of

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


def errors_passage(recipe: Recipe) -> str:
    """Return Python that sets `covariance` to the fit's own kind, or nothing for the textbook's."""
    errors = recipe.errors
    if errors.is_textbook:
        return ""
    heading = f"# The {errors.title} errors."
    if "order" in needs_of(errors):
        heading += " The rows of data.csv are in time order."
    if _suits_statsmodels(recipe):
        options = _IN_STATSMODELS[errors.kind].format(errors=errors)
        misses = "y - fitted" if recipe.spec.weights is None else "np.sqrt(shares) * (y - fitted)"
        return f"{heading}\ncovariance = sm.OLS({misses}, Q).fit({options}).cov_params()\n"
    call = _own_call(recipe)
    scope = {function.__name__: function for function in (Projection, COVARIANCES[errors.kind])}
    source = source_behind(call, scope, _STAND_INS)
    return f"{_OWN_SOURCE.format(title=errors.title, source=source)}{heading}\n{call}"


def _suits_statsmodels(recipe: Recipe) -> bool:
    """Whether statsmodels has these errors. It cannot count rows, or allow for a leverage of 1."""
    is_plain = recipe.spec.counts is None and not recipe.has_full_leverage
    return is_plain and recipe.errors.kind in _IN_STATSMODELS


def _own_call(recipe: Recipe) -> str:
    """Return Python that calls the app's function, with the residuals in units of σ."""
    spec, errors = recipe.spec, recipe.errors
    if spec.counts is None:
        span, order = "Projection(Q, np.eye(p))", "np.arange(m)"
    else:
        span = "Projection(Q / np.sqrt(counts)[:, None], np.eye(p), counts)"
        order = "np.repeat(np.arange(len(y)), counts.astype(int))"
    e = "(y - fitted) / sigma"
    if spec.weights is not None:
        e += " * np.sqrt(shares)" if spec.counts is None else " * np.sqrt(shares / counts)"
    lines, arguments = [f"span = {span}", f"e = {e}"], ["span", "e"]
    for need in needs_of(errors):
        if need == "order":
            lines.append(f"order = {order}")
        is_variable = need in ("groups", "order")
        arguments.append(f"{need}={need if is_variable else getattr(errors, need)}")
    function = COVARIANCES[errors.kind].__name__
    lines.append(f"covariance = sigma**2 * {function}({', '.join(arguments)}).matrix")
    return "\n".join(lines) + "\n"
