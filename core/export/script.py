"""A Recipe written as Python: fit.py, which repeats the fit without Slopewise, and its tables.

Users' text enters the script only through `repr`, as a string literal.
"""

import ast
import re
from collections import Counter

import numpy as np
import pandas as pd

from ..design import SECONDS, Feature, Target, Variable
from ..families import Family
from ..wording import listing
from .recipe import Factor, Recipe
from .script_errors import errors_passage, group_names
from .script_parts import results, solver
from .spreadsheets import inert
from .steps_script import steps_files

_OPENING = '''\
"""Reproduces a fit made in Slopewise, from the data.csv beside this file.

Needs {packages}.
"""
'''
_READING = """\
path = Path(__file__).with_name("data.csv")
data = pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")"""

# The line that gives each name, for a script that uses it.
_STANDARD_IMPORTS = {
    "sys": "import sys",
    "Iterator": "from collections.abc import Iterator",
    "Sequence": "from collections.abc import Sequence",
    "dataclass": "from dataclasses import dataclass",
    "cached_property": "from functools import cached_property",
    "Path": "from pathlib import Path",
    "NamedTuple": "from typing import NamedTuple",
}
_PACKAGE_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "scipy": "import scipy",
    "sm": "import statsmodels.api as sm",
    "special": "from scipy import special",
    "BSpline": "from scipy.interpolate import BSpline",
    "expit": "from scipy.special import expit",
}


def python_files(recipe: Recipe) -> dict[str, str | pd.DataFrame]:
    """Return the scripts and the tables that they read, by file name."""
    files: dict[str, str | pd.DataFrame] = {}
    if has_script(recipe.spec.family):
        files["fit.py"] = script(recipe)
    files["data.csv"] = recipe.data
    return files | steps_files(recipe.steps) if recipe.steps else files


def has_script(family: Family) -> bool:
    """Whether fit.py can fit this family: by a passage of its own, or as a GLM of statsmodels."""
    has_passage = family.is_least_squares or family.is_multiclass or not family.has_curvature
    return has_passage or bool(family.statsmodels_name and family.link.statsmodels_name)


def script(recipe: Recipe) -> str:
    """Return the text of fit.py."""
    passages = [
        _reading(recipe),
        "" if recipe.tangent else _columns(recipe),
        solver(recipe),
        errors_passage(recipe),
        _uncentring(recipe),
        _class_by_class(recipe),
        results(recipe),
    ]
    body = "\n".join(filter(None, passages))
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    standard, packages = (
        "".join(f"{line}\n" for name, line in imports.items() if name in used)
        for imports in (_STANDARD_IMPORTS, _PACKAGE_IMPORTS)
    )
    needed = sorted(set(re.findall(r"(?m)^\w+ (\w+)", packages)))
    return "\n".join([_OPENING.format(packages=listing(needed)), standard, packages, body])


def _reading(recipe: Recipe) -> str:
    spec = recipe.spec
    lines = [_READING, *_target_lines(recipe.target)]
    for number, feature in enumerate(recipe.features, start=1):
        lines.append(f"x{number} = {_values(feature.variable)}")
    if spec.weights is not None:
        power = "" if spec.weight_power == 1 else f" ** {spec.weight_power!r}"
        lines.append(f"weights = {_numbers(spec.weights)}{power}")
    if spec.has_error_bars and recipe.target.is_transformed:
        k = float(recipe.target.power)
        stretch = f"{abs(k) or 1.0} * {_numbers(spec.target)} ** {k - 1}"
        lines.append(f"weights = weights / ({stretch}) ** 2  # the bars are stretched as y is")
    if spec.trials is not None:
        weights = "trials" if spec.weights is None else "weights * trials"
        lines.append(f"weights = {weights}  # a share of more trials has less variance")
    if spec.counts is not None:
        lines.append(f"counts = {_numbers(spec.counts)}  # how many cases each row stands for")
    offsets = [] if spec.offset is None else [_numbers(spec.offset)]
    if spec.exposure is not None:
        offsets.append(f"np.log({_numbers(spec.exposure)})")
    if offsets:
        lines.append(f"offset = {' + '.join(offsets)}  # added to X @ theta as it stands")
    for name, clusters in zip(group_names(recipe), recipe.errors.clusters, strict=True):
        lines.append(f"{name} = {_groups(clusters.column, recipe)}")
    return "\n".join(lines) + "\n"


def _column(name: str) -> str:
    return f"data[{inert(str(name))!r}]"


def _groups(name: str, recipe: Recipe) -> str:
    labels = _column(name)
    if not recipe.data[name].hasnans:
        return f"pd.factorize({labels})[0]"
    labelled = f"[label or row for row, label in enumerate({labels})]"
    return f"pd.factorize(pd.Series({labelled}))[0]  # a row with no label is a group of its own"


def _numbers(name: str) -> str:
    return f"{_column(name)}.to_numpy(float)"


def _target_lines(target: Target) -> list[str]:
    column = _column(target.name)
    if target.family.is_multiclass:
        classes = [inert(each) for each in target.classes or ()]
        return [f"classes = {classes!r}", f"y = {column}.map(classes.index)"]
    if target.trials is None:
        return [f"y = {_target(target)}"]
    successes = f"{column}.astype(float)"
    if target.writing != "count":
        whole = target.all_of(np.ones(1))
        successes = f"np.round({successes} / {whole} * trials)"
    return [f"trials = {_numbers(target.trials)}", f"y = {successes} / trials  # the share"]


def _target(target: Target) -> str:
    column = _column(target.name)
    if target.classes:
        return f"({column} == {inert(target.classes[1])!r}).astype(float)"
    values = f"{column}.astype(float)"
    written = {1.0: values, 0.0: f"np.log({values})"}
    return written.get(target.power, f"{values} ** {float(target.power)}")


def _values(variable: Variable) -> str:
    column = _column(variable.name)
    if variable.origin is not None:
        zoned = ", utc=True" if variable.origin.tz else ""
        since = f"pd.to_datetime({column}{zoned}) - pd.Timestamp({str(variable.origin)!r})"
        return f"({since}).dt.total_seconds() / {SECONDS[variable.unit]:.0f}  # {variable.unit}"
    return column if variable.is_category else f"{column}.astype(float)"


def _columns(recipe: Recipe) -> str:
    features = enumerate(recipe.features, start=1)
    curves = [code for number, feature in features for code in _curves(feature, f"x{number}")]
    lines = ["X = pd.DataFrame(index=data.index)"]
    if recipe.expansion:
        lines.insert(0, "# Each factor is centred, and the coefficients are multiplied out below.")
    for label, factors in recipe.terms.items():
        lines.append(f"X[{label!r}] = {_product(factors, curves)}")
    lines.append("terms, X, y = X.columns, X.to_numpy(float), y.to_numpy()")
    is_counted = recipe.spec.counts is not None
    lines.append("m, p = counts.sum(), len(terms)" if is_counted else "m, p = X.shape")
    return "\n".join(lines) + "\n"


def _curves(feature: Feature, x: str) -> list[str]:
    if feature.variable.levels is None:
        return feature.form.python(x, feature.knots)
    return [
        f"({x} == {inert(level)!r})" for level in feature.variable.levels[-len(feature.curves) :]
    ]


def _product(factors: list[Factor], curves: list[str]) -> str:
    written = []
    for (curve, shift), power in Counter(factors).items():
        sign = "-" if shift > 0 else "+"
        code = f"({curves[curve]} {sign} {abs(shift)})" if shift else curves[curve]
        written.append(f"{code} ** {power}" if power > 1 else code)
    return " * ".join(written) or "1"


def _uncentring(recipe: Recipe) -> str:
    if not recipe.expansion:
        return ""
    lines = [
        "# Column j of `expand` is centred term j, multiplied out into the plain terms.",
        "expand = np.zeros((p, p))",
    ]
    for j, column in enumerate(recipe.expansion):
        lines.append(f"expand[{list(column)}, {j}] = {list(column.values())}")
    lines.append("theta = expand @ theta")
    if not recipe.penalty:
        expand = "np.kron(np.eye(K), expand)" if recipe.spec.family.is_multiclass else "expand"
        lines.append(f"back = {expand} @ back")
    return "\n".join(lines) + "\n"


def _class_by_class(recipe: Recipe) -> str:
    """Return the passage that lists a multiclass model's coefficients one class after another."""
    if not recipe.spec.family.is_multiclass:
        return ""
    return (
        'terms = [f"{name}: {term}" for name in classes[1:] for term in terms]\n'
        "theta = theta.T.ravel()\n"
    )
