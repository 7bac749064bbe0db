"""Random settings, and their answer by pandas, statsmodels and scikit-learn, with nothing of ours.

A new setting gets a field in `Case`, a draw in `random_case`, and its part in `Case.link`,
`Case.options` and `answer`.
"""

import json
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats
from scipy.optimize import minimize, minimize_scalar
from sklearn.linear_model import Lasso, LogisticRegression, QuantileRegressor

TARGETS = {"linear": "y", "logistic": "won", "gamma": "y", "laplace": "y", "softmax": "kind"}
TARGETS |= {"poisson": "events", "negative_binomial": "events", "binomial": "hits"}
_SIZES = {"poisson": "exposure", "negative_binomial": "exposure", "binomial": "trials"}
_WITH_POWERS = ("linear", "laplace")
_GLM = {
    "linear": sm.families.Gaussian(),
    "logistic": sm.families.Binomial(),
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
    "gamma": sm.families.Gamma(sm.families.links.Log()),
}
_STEPS = {
    "keep": ["keep", "b < 8.5"],
    "column": ["column", "z", "sqrt(a * b)"],
    "fill": ["fill", "gappy", "mean(gappy)"],
}
_ROWS, _TEST_ROWS, _LAGS = 90, 15, 2
_LAMBDAS = {"ng": 3.0, "bishop": 3.0, "sklearn": 0.05}


@dataclass(frozen=True)
class Case:
    seed: int
    family: str
    degree: int  # of a
    log_of_b: bool
    group: str  # "out", "in" or "interacting", with a
    intercept: bool
    weight_power: int  # 0 for no weights
    counts: bool
    steps: tuple[str, ...]
    test: str
    power: float
    penalty: str
    course: str
    errors: str
    excluded: tuple[int, ...]

    def __str__(self):
        return " ".join(f"{each.name}={getattr(self, each.name)}" for each in fields(self))

    @property
    def target(self):
        return TARGETS[self.family]

    @property
    def features(self):
        made = {"column": "z", "fill": "gappy"}
        group = [] if self.group == "out" else ["g"]
        return ["a", "b", *(made[step] for step in self.steps if step in made), *group]

    @property
    def strength(self):
        return _LAMBDAS.get(self.course, 0.05)

    @property
    def sizes(self):
        return {_SIZES[self.family]: "effort"} if self.family in _SIZES else {}

    @property
    def has_errors(self):
        return self.penalty == "none"

    @property
    def has_bars(self):
        """Whether w is each row's known σ."""
        return self.family == "linear" and self.weight_power == -2 and self.seed % 4 > 0

    @property
    def weighting(self):
        if self.has_bars:
            return {"error_bars": "w" if self.seed % 2 else "2*w/2"}
        return {"weights": "w", "weight_power": self.weight_power} if self.weight_power else {}

    @property
    def link(self):
        link = {
            "target": self.target,
            "features": self.features,
            "family": self.family,
            "form.a": f"polynomial:{self.degree}",
            "form.b": "log" if self.log_of_b else "linear",
            "intercept": str(self.intercept).lower(),
            "counts": "n" if self.counts else "(none)",
            "step": [json.dumps(_STEPS[step]) for step in self.steps],
            "test": self.test,
            "test_last": _TEST_ROWS,
            "test_rule": "a > 7.5",
            "log_target": str(self.power == 0).lower(),
            "target_power": self.power,
            "penalty": self.penalty,
            "lambda": self.strength,
            "course": self.course,
            "errors": self.errors,
            "cluster": "school",
            "time": "t",
            "lags": _LAGS,
            "edits": json.dumps({"excluded_rows": self.excluded}),
            **self.sizes,
        }
        if self.group == "interacting":
            link["interactions"] = '["a", "g"]'
        link |= self.weighting
        return {name: value for name, value in link.items() if value != []}

    @property
    def options(self):
        """The same for the library, apart from the forms and the penalty."""
        options = {"intercept": self.intercept, "counts": "n" if self.counts else None}
        options |= self.sizes
        if self.group == "interacting":
            options["interactions"] = [("a", "g")]
        options |= self.weighting
        if self.family in _WITH_POWERS:
            options["target_power"] = self.power
        if self.has_errors:
            more = {kind: {"cluster": "school"} for kind in ("cluster", "cr2", "auto")}
            more["newey_west"] = {"time": "t", "lags": _LAGS}
            options |= {"errors": self.errors, **more.get(self.errors, {})}
        return options


def random_case(seed):
    random = np.random.default_rng(seed)

    def one_of(*options):
        return options[random.integers(len(options))]

    families = ["linear", "linear", "linear", *TARGETS]
    family = families[seed % len(families)]
    penalty = one_of("none", "none", "ridge", "lasso" if family == "linear" else "ridge")
    # Other automatic errors also hang on tests of the residuals, which have no oracle.
    kinds = ["classical", "hc1", "hc3", "newey_west", "cluster"]
    kinds += ["auto"] if family in ("logistic", "gamma") else ["cr2"]
    kinds += ["quasi"] if family in _SIZES else []
    group, degree = one_of("out", "in", "interacting"), one_of(1, 2)
    if family == "laplace":  # levels make ties between fits, and nothing outside has its ridge
        group, penalty = "out", "none"
    return Case(
        seed,
        family,
        degree=1 if group == "interacting" else degree,
        log_of_b=one_of(False, True),
        group=group,
        intercept=one_of(True, True, False) or penalty != "none" or group != "out",
        weight_power=one_of(0, 1, -2),
        counts=one_of(False, True),
        steps=tuple(step for step in _STEPS if one_of(False, True)),
        test=one_of("none", "last", "rule"),
        power=one_of(1, 1, 0, 0.5, -1),
        penalty=penalty,
        course=one_of("slopewise", "ng", "islr", "bishop", "sklearn"),
        errors="classical" if family == "softmax" else one_of(*kinds),
        excluded=tuple(sorted(random.choice(_ROWS, one_of(0, 3), replace=False).tolist())),
    )


def table(case):
    random = np.random.default_rng(case.seed)
    a, b, gappy = random.uniform(1, 9, (3, _ROWS))
    g = random.permutation(np.resize([*"pqr"], _ROWS))
    linear = 0.15 * a - 0.1 * b + 0.4 * (g == "q")
    columns = {
        "a": a,
        "b": b,
        "gappy": np.where(random.random(_ROWS) < 0.1, np.nan, gappy),
        "g": g,
        "w": random.uniform(0.7, 2, _ROWS),
        "n": random.integers(0, 4, _ROWS),
        "school": random.choice([f"school {each}" for each in "ABCDEFGHIJKL"], _ROWS),
        "t": random.permutation(_ROWS) / 2,
        "y": random.gamma(12, np.exp(1 + linear) / 12),
        "won": 1 * (random.logistic(size=_ROWS) < linear),
        "effort": (effort := random.integers(4, 30, _ROWS)),
        "events": random.poisson(effort * random.gamma(3, np.exp(linear) / 6)),
        "hits": random.binomial(effort, special.expit(linear)),
        "kind": np.array([*"uvw"])[random.gumbel([0 * linear, linear, -linear]).argmax(axis=0)],
    }
    return pd.DataFrame(columns).round(3)


def prepared(case):
    """The training rows and the test rows, after the edits and the steps."""
    frame = table(case).drop(index=list(case.excluded))
    if "keep" in case.steps:
        frame = frame[frame.b < 8.5]
    frame = frame.assign(z=np.sqrt(frame.a * frame.b))
    last = frame.t == frame.groupby("school").t.transform("max")  # one each is nearest to 15 rows
    is_test = {"none": np.zeros(len(frame), bool), "last": last, "rule": frame.a > 7.5}[case.test]
    frame = frame.fillna({"gappy": frame.gappy[~is_test].mean()})
    return frame[~is_test], frame[is_test]


class Answer(NamedTuple):
    estimates: np.ndarray
    std_errors: np.ndarray | None
    n_used: int
    test_error: float | None  # the mean squared or absolute error, log-loss or deviance


def answer(case):
    training, test = (_written_out(case, rows) for rows in prepared(case))
    training, noise = training.sort_values("t", kind="stable"), _GLM.get(case.family)
    if case.family == "negative_binomial":
        noise = _likeliest_negative_binomial(case, training)
    estimates, std_errors = _fitted(case, training, noise)
    error = None
    if len(test):
        losses = _losses(case, noise, _y(case, test), _linear(case, test, estimates))
        error = np.average(losses, weights=_weights(case, test))
        error *= 1 if case.family in ("logistic", "softmax", "laplace") else 2
    return Answer(estimates.T.ravel(), std_errors, len(training), error)


def _fitted(case, rows, noise):
    """The estimates, in a column for each class if there are several, and any errors."""
    x, y, w = _columns(case, rows), _y(case, rows), _weights(case, rows)
    if case.penalty != "none":
        return _penalised(case, rows, noise, y, w / w.mean()), None
    if case.family == "laplace":
        return QuantileRegressor(alpha=0, fit_intercept=False).fit(x, y, w).coef_, None
    if case.family == "softmax":
        estimates = _softmax(x, y, w, np.zeros(x.shape[1]))
        h = special.softmax(np.c_[0 * y, x @ estimates], axis=1)[:, 1:]
        each_row = (
            np.kron(np.diag(p) - np.outer(p, p), np.outer(row, row))
            for p, row in zip(h, x, strict=True)
        )
        information = np.tensordot(w, [*each_row], 1)
        return estimates, np.sqrt(np.diag(np.linalg.inv(information)))
    if case.family == "linear":
        found = sm.WLS(y, x, w).fit()
        return found.params, _errors(case, rows, found, found.model.wexog, found.wresid)
    model = sm.GLM(y, x, noise, _offset(case, rows), var_weights=w)
    found = model.fit(tol=1e-12, tol_criterion="params")
    roots = np.sqrt(w * noise.weights(found.fittedvalues))
    return found.params, _errors(case, rows, found, x * roots[:, None], found.resid_pearson)


def _likeliest_negative_binomial(case, rows):
    """Turns between the coefficients and the spread. A penalty is on the coefficients alone."""
    y, w, noise = _y(case, rows), _weights(case, rows), sm.families.NegativeBinomial(alpha=0.3)
    for _ in range(6):
        means = np.exp(
            _linear(case, rows, _fitted(replace(case, errors="classical"), rows, noise)[0])
        )
        shape = minimize_scalar(
            lambda shape, means=means: -w @ stats.nbinom.logpmf(y, shape, shape / (shape + means)),
            bounds=(0.1, 100),
            options={"xatol": 1e-9},
        ).x
        noise = sm.families.NegativeBinomial(alpha=1 / shape)
    return noise


def _offset(case, rows):
    return np.log(rows.effort.to_numpy()) if "exposure" in case.sizes else np.zeros(len(rows))


def _linear(case, rows, estimates):
    return ((_columns(case, rows) @ estimates).T + _offset(case, rows)).T


def _written_out(case, rows):
    return rows.loc[rows.index.repeat(rows.n)] if case.counts else rows


def _columns(case, rows, is_centred=False):
    a, dummies = rows.a, [1.0 * (rows.g == level) for level in "qr"]
    if is_centred:
        a, dummies = a - a.mean(), [each - each.mean() for each in dummies]
    columns = [a**power for power in range(not case.intercept, case.degree + 1)]
    columns.append(np.log(rows.b) if case.log_of_b else rows.b)
    columns += [rows[name] for name in case.features if name in ("z", "gappy")]
    if case.group != "out":
        columns += dummies
    if case.group == "interacting":
        columns += [a * each for each in dummies]
    return np.column_stack(columns).astype(float)


def _y(case, rows):
    if case.family == "softmax":
        return rows.kind.map("uvw".index).to_numpy()
    if case.family == "binomial":
        return (rows.hits / rows.effort).to_numpy()
    y, power = rows[case.target].to_numpy(float), case.power if case.family in _WITH_POWERS else 1
    return y**power if power else np.log(y)


def _weights(case, rows):
    if case.has_bars:  # carried over to the target as it is modelled
        return (rows.w * (case.power or 1) * rows.y ** (case.power - 1)).to_numpy() ** -2
    trials = rows.effort.to_numpy() if "trials" in case.sizes else 1
    return trials * rows.w.to_numpy() ** case.weight_power


def _errors(case, rows, found, x, e):
    """The standard errors, from the weighted columns and residuals that the fit ends with."""
    if case.errors == "classical":
        return found.bse / (found.scale**0.5 if case.has_bars else 1)
    if case.errors == "quasi":
        return found.bse * np.sqrt(found.pearson_chi2 / found.df_resid)
    if case.errors not in ("cr2", "auto"):
        return sm.OLS(e, x).fit(**_covariance(case, rows)).bse
    errors, df = cr2(x, e, rows.school.to_numpy())
    usual_df = np.inf if case.family == "logistic" else found.df_resid
    is_wider = errors * stats.t.ppf(0.975, df) > found.bse * stats.t.ppf(0.975, usual_df)
    return errors if case.errors == "cr2" else np.where(is_wider, errors, found.bse)


def cr2(x, e, groups, combinations=None):
    """Bell and McCaffrey's errors and Satterthwaite's df, from the whole n × n matrices."""
    solve = np.linalg.pinv(x)
    wanted = solve if combinations is None else combinations @ solve
    leaves, sums, vectors = np.eye(len(x)) - x @ solve, [], []
    for own in (groups == each for each in np.unique(groups)):
        sizes, directions = np.linalg.eigh(leaves[own][:, own])
        stretch = directions * np.where(sizes > 1e-9, sizes, np.inf) ** -0.5 @ directions.T
        sums.append(wanted[:, own] @ stretch @ e[own])
        vectors.append(wanted[:, own] @ stretch @ leaves[own])
    products = np.einsum("gcn,hcn->cgh", vectors, vectors)
    df = np.trace(products, axis1=1, axis2=2) ** 2 / np.sum(products**2, axis=(1, 2))
    return np.linalg.norm(sums, axis=0), df


def _covariance(case, rows):
    if case.errors == "cluster":
        return {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(rows.school)[0]}}
    if case.errors == "newey_west":
        return {"cov_type": "HAC", "cov_kwds": {"maxlags": _LAGS, "use_correction": True}}
    return {"cov_type": case.errors.upper()}


def _losses(case, noise, y, linear):
    if case.family == "laplace":
        return np.abs(y - linear)
    if case.family == "softmax":
        return -special.log_softmax(np.c_[0 * y, linear], axis=1)[range(len(y)), y]
    return noise.resid_dev(y, noise.link.inverse(linear)) ** 2 / 2


def _penalised(case, rows, noise, y, w):
    """docs/learning/courses.md, solved on the penalised terms and mapped to the raw ones."""
    raw, m, course = _columns(case, rows), len(y), case.course
    terms = _columns(case, rows, is_centred=course == "slopewise")
    if course in ("slopewise", "islr"):
        terms[:, 1:] -= np.average(terms[:, 1:], axis=0, weights=w)
        terms[:, 1:] /= np.sqrt(np.average(terms[:, 1:] ** 2, axis=0, weights=w))
    spread = np.sqrt(np.cov(y, aweights=w, ddof=0))
    if case.penalty == "lasso":
        share = {"ng": 1 / m, "bishop": 0.5 / m}.get(course, 1)
        is_free = course != "bishop"
        lasso = Lasso(case.strength * share, fit_intercept=is_free, tol=1e-15, max_iter=10**7)
        lasso.fit(terms[:, int(is_free) :], y, sample_weight=w)
        theta = np.r_[lasso.intercept_, lasso.coef_] if is_free else lasso.coef_
    else:
        shares = {"slopewise": 1, "islr": 1 / spread if case.family == "linear" else 1}
        if case.family not in ("linear", "logistic", "softmax"):
            shares["sklearn"] = 1  # as PoissonRegressor's alpha
        charge = np.full(raw.shape[1], shares.get(course, 1 / m), float)
        charge[0] *= course == "bishop"
        theta = _ridge(case, noise, terms, y, w, _offset(case, rows), case.strength * charge)
    return np.linalg.lstsq(raw, terms @ theta, rcond=None)[0]


def _ridge(case, noise, terms, y, w, offset, charge):
    if case.family == "softmax":
        return _softmax(terms, y, w, charge)
    model, m = sm.GLM(y, terms, noise, offset, var_weights=w), len(y)
    return minimize(
        lambda theta: (
            np.mean(w * _losses(case, noise, y, terms @ theta + offset)) + charge @ theta**2 / 2
        ),
        np.zeros(len(charge)),
        method="trust-exact",
        jac=lambda theta: charge * theta - model.score(theta, scale=1) / m,
        hess=lambda theta: np.diag(charge) - model.hessian(theta, scale=1, observed=True) / m,
        options={"gtol": 1e-11},
    ).x


def _softmax(terms, y, w, charge):
    """scikit-learn's coefficients, less the baseline's. Only the first term may be free."""
    is_free = bool(charge.any() and not charge[0])
    c = 1 / (charge[-1] * len(y)) if charge.any() else 1e15
    model = LogisticRegression(C=c, fit_intercept=is_free, solver="newton-cg", tol=1e-11)
    model.fit(terms[:, int(is_free) :], y, w)
    each = np.c_[model.intercept_, model.coef_] if is_free else model.coef_
    return (each[1:] - each[0]).T
