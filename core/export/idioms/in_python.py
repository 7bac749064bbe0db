"""A Recipe in statsmodels' formulas, or with a penalty in scikit-learn, or as a curve in scipy."""

import math
import re

from ..recipe import Recipe
from ..spreadsheets import inert
from .outline import CodeOutline, comments

_IMPORTS = {
    r"np\.": "import numpy as np",
    r"pd\.": "import pandas as pd",
    r"sm\.": "import statsmodels.api as sm",
    r"smf\.": "import statsmodels.formula.api as smf",
    r"dmatrices\(": "from patsy import dmatrices",
    r"special\.": "from scipy import special",
    r"curve_fit\(": "from scipy.optimize import curve_fit",
    r"expit\(": "from scipy.special import expit",
    r"linear_model\.": "from sklearn import linear_model",
}
_CLUSTERED = 'cov_type="cluster", cov_kwds=dict(groups=pd.factorize(data["{groups}"])[0])'
_COVARIANCES = {
    **{kind: f'cov_type="{kind.upper()}"' for kind in ("hc1", "hc2", "hc3")},
    **dict.fromkeys(("cluster", "cr2"), _CLUSTERED),
    "newey_west": 'cov_type="HAC", cov_kwds=dict(maxlags={lags}, use_correction=True)',
    "ar1": 'cov_type="HAC", cov_kwds=dict(maxlags=int(len(data) ** 0.5))',
}


def python_lines(recipe: Recipe) -> str | None:
    """Return a script that fits the model to data.csv, or None if no usual library can."""
    plan = CodeOutline(recipe)
    if not plan.is_possible:
        return None
    fitting = _penalised if recipe.penalty else _curve if recipe.tangent else _by_formula
    code = "\n".join([*comments(plan.caveats(_has_the_errors(plan))), *fitting(plan)])
    imports = [line for use, line in _IMPORTS.items() if re.search(rf"\b{use}", f"pd. {code}")]
    return "\n\n".join(["\n".join(imports), "\n".join(_reading(plan)), code]) + "\n"


def _reading(plan: CodeOutline) -> list[str]:
    options = f"header=0, names={[*plan.names.values()]}"
    if plan.text_columns:
        types = ", ".join(f"{name!r}: str" for name in plan.text_columns)
        options += f",\n                   dtype={{{types}}}, keep_default_na=False"
    lines = [f'data = pd.read_csv("data.csv", {options})'.replace("'", '"')]
    for name, levels in plan.levels.items():
        column, texts = f'data["{name}"]', [*map(inert, levels)]
        if name == plan.target and not plan.family.is_multiclass:
            lines.append(f"{column} = ({column} == {texts[1]!r}).astype(int)")
        else:
            codes = ".codes" if name == plan.target else ""
            lines.append(f"{column} = pd.Categorical({column}, {texts!r}){codes}")
    for name, date in plan.dates.items():
        column, zoned = f'data["{name}"]', bool(date.origin.tz)
        since = f'pd.to_datetime({column}, utc={zoned}) - pd.Timestamp("{date.origin}")'
        lines.append(f"{column} = ({since}).dt.total_seconds() / {date.seconds:.0f}  # {date.unit}")
    if plan.spec.counts:
        counts = f'data["{plan.names[plan.spec.counts]}"]'
        lines.append(f"data = data.loc[data.index.repeat({counts})]  # a row for each case")
    return lines


def _of_data(code: str, plan: CodeOutline) -> str:
    """Return an expression with each column's name as a column of `data`."""
    names = set(plan.names.values())
    return re.sub(r"(?<![\w.])\w+", lambda w: f'data["{w[0]}"]' if w[0] in names else w[0], code)


def _has_the_errors(plan: CodeOutline) -> bool:
    kind = plan.recipe.errors.kind
    if plan.family.is_least_squares and not plan.recipe.tangent:
        return kind not in ("cr2", "ar1")
    is_quasi = kind == "quasi" and not (plan.family.is_multiclass or plan.spec.trials)
    return plan.family.has_curvature and (kind == "classical" or is_quasi)


def _by_formula(plan: CodeOutline) -> list[str]:
    recipe, errors, left = plan.recipe, plan.recipe.errors, plan.response
    weights, offset = (_of_data(each, plan) for each in (plan.weights, plan.offset))
    how = _COVARIANCES.get(errors.kind, "").format(groups=plan.groups, lags=errors.lags)
    options, more = [f"{how}, use_t=True"] if how else [], ""
    if plan.family.link.is_identity and offset:
        left = f"I({left} - {plan.offset})"
    if plan.family.is_least_squares:
        model, more = ("wls", f", weights={weights}") if weights else ("ols", "")
        options += ['method="qr"'] if recipe.expansion else []
        if errors.is_textbook and plan.spec.has_error_bars:
            options.append('cov_type="fixed scale"')
    elif not plan.family.has_curvature:
        model, options = "quantreg", ["max_iter=10_000, p_tol=1e-10"]
    elif plan.family.is_multiclass:
        model = "mnlogit"
    else:
        model, more = "glm", f", family=sm.families.{_family(plan)}"
        more += (f", var_weights={weights}" if weights else "") + (
            f", offset={offset}" if offset else ""
        )
        options += ['scale="X2", use_t=True'] if errors.kind == "quasi" else []
    if plan.spec.trials:
        left = f"{plan.successes} + I({plan.names[plan.spec.trials]} - {plan.successes})"
    return [
        f'model = smf.{model}("{left} ~ {plan.right_side}", data{more})',
        f"fit = model.fit({', '.join(options)})",
        "print(fit.summary())",
    ]


def _family(plan: CodeOutline) -> str:
    if plan.recipe.shape < math.inf:
        return f"NegativeBinomial(alpha=1 / {plan.recipe.shape:.10g})"
    return "Poisson()" if plan.family.has_shape else f"{plan.family.statsmodels_name}()"


def _curve(plan: CodeOutline) -> list[str]:
    tangent, more = plan.recipe.tangent, ""
    assert tangent
    if plan.weights:
        more += f", sigma=({_of_data(plan.weights, plan)}) ** -0.5"
    if plan.spec.has_error_bars and plan.recipe.errors.is_textbook:
        more += ", absolute_sigma=True"
    if tangent.curve.is_bounded:
        bounds = str(tuple(each.tolist() for each in tangent.curve.bounds))
        more += f", bounds={bounds.replace('inf', 'np.inf')}"
    names = [plan.parameters[name] for name in tangent.curve.names]
    y = _of_data(plan.response, plan).removeprefix("I")
    return [
        f"def curve(_, {', '.join(names)}):",
        f"    return {_of_data(plan.curve, plan)}\n",
        "# curve_fit needs a start. This is the one that Slopewise's search found.",
        f"start = {[float(f'{each:.10g}') for each in tangent.values]}",
        f"best, covariance = curve_fit(curve, None, {y}, start{more})",
        f'print(pd.DataFrame({{"estimate": best, "error": np.diag(covariance) ** 0.5}}, {names}))',
    ]


def _penalised(plan: CodeOutline) -> list[str]:
    strength, total = f"{plan.strength:.10g}", plan.strength * plan.n_cases
    newton = 'solver="newton-cholesky", tol=1e-10'
    model = {
        "linear": f"Ridge(alpha={total:.10g})",
        "logistic": f"LogisticRegression(C={1 / total:.10g}, {newton})",
        "poisson": f"PoissonRegressor(alpha={strength}, {newton})",
    }[plan.family.name]
    if plan.recipe.penalty and plan.recipe.penalty.kind == "lasso":
        model = f"Lasso(alpha={strength}, tol=1e-12, max_iter=10**6)"
    return [
        f'y, X = dmatrices("{plan.response} ~ {plan.right_side}", data, return_type="dataframe")',
        'X = X.drop(columns="Intercept")',
        f"scale = {'X.std(ddof=0)' if plan.spec.convention.standardise else 1}",
        f"fit = linear_model.{model}.fit(X / scale, y.squeeze())",
        "slopes = pd.Series(fit.coef_.ravel(), X.columns) / scale",
        'print("Intercept", fit.intercept_, slopes, sep="\\n")',
    ]
