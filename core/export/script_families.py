"""The passages of fit.py for what statsmodels' GLM cannot do alone: a shape, classes, a median.

They set the same names as the solvers in `script_parts`, whose blanks they share.
"""

from textwrap import indent

from ..solvers import absolute_minimiser
from .own_source import source_behind
from .recipe import Recipe

_IN_TURNS = """\
# The shape and the coefficients are found in turns, as by R's MASS::glm.nb.
def rise(log_shape):
    "The log-likelihood's derivative by the shape, at the fitted means."
    shape = np.exp(log_shape)
    of_counts = special.digamma(y + shape) - special.digamma(shape)
    of_means = (fitted - y) / (fitted + shape) - np.log1p(fitted / shape)
    return np.sum({{times_shares}}(of_counts + of_means))


shape = {start:.3g}  # a start
for _ in range(200):
    family = sm.families.NegativeBinomial(alpha=1 / shape)
{fitting}
    before, shape = shape, np.exp(scipy.optimize.newton(rise, np.log(shape), disp=False))
    if abs(shape / before - 1) < 1e-7:
        break
print("Shape:", shape)
"""

_SOFTMAX = """\
# Softmax, by Newton's method. b has a row for each class but the baseline, whose scores are 0.
{columns}
K = len(classes) - 1
is_class = y[:, None] == np.arange(K + 1)
charge = {charge}


def log_chances(b):
    return special.log_softmax(np.c_[np.zeros(len(y)), Z @ b.reshape(K, p).T], axis=1)


def loss(b):
    return -np.sum({{times_shares}}log_chances(b)[is_class]) / m + b @ charge @ b / 2


b = np.zeros(K * p)
for _ in range(200):
    h = np.exp(log_chances(b))[:, 1:]
    variances = h[:, :, None] * (np.eye(K) - h[:, None, :])
    gradient = (({{times_shares}}Z.T) @ (h - is_class[:, 1:])).T.ravel() / m + charge @ b
    blocks = [[({{times_shares}}each * Z.T) @ Z for each in row] for row in variances.T]
    hessian = np.block(blocks) / m + charge
    step = np.linalg.solve(hessian, gradient)
    if np.abs(step).max() <= 1e-11 * np.abs(b).max():
        break
    while not loss(b - step) <= loss(b) * (1 + 1e-9):
        step /= 2  # it went too far
    b -= step
deviance = -2 * np.sum({{times_cases}}log_chances(b)[is_class])
b = b.reshape(K, p).T
"""
_ORTHONORMAL = """\
# Z spans the same as X, and fitting it in X's place keeps more digits.
Z, R = np.linalg.qr(X)"""
_CENTRED_RIDGE = """\
# Ridge charges penalty / 2 for the square of each class's distance from the mean of all classes."""
_SOFTMAX_ERRORS = """\
theta, back = np.linalg.solve(R, b), np.kron(np.eye(K), np.linalg.inv(R))
covariance = np.linalg.inv(hessian) / {cases}
"""

_MEDIAN = """\
# The least sum of absolute misses is found by some of Slopewise's own source, which follows.
Floats, watched = np.ndarray, iter


{source}

{columns}
b = absolute_minimiser(({{times_shares}}Z.T).T, {{times_shares}}{{less_offset}}, {ridge})
{corner}fitted = Z @ b{{plus_offset}}
deviance = 2 * np.sum({{times_cases}}np.abs(y - fitted))
"""
_CORNER = """\
# Other coefficients have exactly the same loss. Slopewise's fit passes through these rows.
rows = {rows}
b = np.linalg.lstsq(Z[rows], {{less_offset}}[rows], rcond=None)[0]
"""


def in_turns_with_shape(fitting: str, shape: float) -> str:
    """Return a passage that repeats `fitting` until the negative binomial's shape settles."""
    return _IN_TURNS.format(start=shape, fitting=indent(fitting, "    ").rstrip())


def softmax(recipe: Recipe) -> str:
    if recipe.penalty:
        charge = "np.kron(np.eye(K) - 1 / (K + 1), np.diag(penalty))"
        return _SOFTMAX.format(columns=_CENTRED_RIDGE, charge=charge)
    cases = "m" if recipe.spec.weights is None else "np.sum({times_cases}1)"
    fitting = _SOFTMAX.format(columns=_ORTHONORMAL, charge="np.zeros((K * p, K * p))  # no penalty")
    return fitting + _SOFTMAX_ERRORS.format(cases=cases)


def median(recipe: Recipe) -> str:
    source = source_behind(
        "absolute_minimiser", {"absolute_minimiser": absolute_minimiser}, ["watched"]
    )
    source = source.replace("{", "{{").replace("}", "}}")
    if recipe.penalty:
        columns = "# Ridge: minimise the mean absolute error + penalty * b**2 / 2."
        return _MEDIAN.format(source=source, columns=columns, ridge="m * penalty", corner="")
    corner = _CORNER.format(rows=recipe.corner) if recipe.corner else ""
    fitting = _MEDIAN.format(
        source=source, columns=_ORTHONORMAL, ridge="np.zeros(p)", corner=corner
    )
    return f"{fitting}theta = np.linalg.solve(R, b)\n"
