"""A model as plain, hashable data: what is explained, and by which terms."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace

import numpy as np

from ..arrays import Floats
from ..courses import Convention, convention_of
from ..curves import CurveSpec
from ..errors import InputError
from ..families import FAMILIES, LINEAR, Family, PenaltyKind
from ..spelling import level_name
from ..wording import listing, raised
from .bases import Basis, Polynomial
from .target import Target


@dataclass(frozen=True)
class Term:
    """A column and the form it enters in. Text becomes categories whatever the form."""

    column: str
    form: Basis = field(default_factory=Basis)

    def __post_init__(self) -> None:
        if not isinstance(self.form, Basis):
            raise InputError(f"The form of {self.column} must be such as Log() or Polynomial(3).")


@dataclass(frozen=True)
class Penalty:
    """Ridge or lasso, with λ as `strength`. The model's convention says what λ means."""

    kind: PenaltyKind
    strength: float

    def __post_init__(self) -> None:
        if self.kind not in ("ridge", "lasso") or not 0 < self.strength < math.inf:
            raise InputError("A penalty is ridge or lasso, with a strength above zero.")


@dataclass(frozen=True)
class ModelSpec:
    """The shape of a model, its noise, and the columns that say how its rows count."""

    target: str
    terms: tuple[Term, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    cross_terms: bool = False  # products of the polynomial features, up to their highest degree
    intercept: bool = True
    target_power: float = 1.0  # as `Target` has it
    family: Family = LINEAR
    positive: str | None = None  # the class whose probability is modelled; None is the last
    weights: str | None = None  # a column that, to this power, is in proportion to 1 / variance
    weight_power: float = 1
    counts: str | None = None  # a column that says how many rows each one stands for
    offset: str | None = None  # a column that is added to θᵀx as it stands
    convention: Convention = field(default_factory=Convention)
    exposure: str | None = None  # a column that a count's mean is in proportion to
    trials: str | None = None  # a column that the target's successes are out of
    curve: CurveSpec | None = None  # in place of a sum of terms; `terms` then names its columns
    has_error_bars: bool = False  # `weights` is then each row's known σ, and may be a formula

    def __post_init__(self) -> None:
        features = self.features
        if self.target in features:
            raise InputError(f"{self.target} is the target, so it cannot be a feature as well.")
        for column in features:
            if features.count(column) > 1:
                raise InputError(f"{column} is among the features twice. Choose it once.")
        for pair in self.interactions:
            if len(pair) != 2 or pair[0] == pair[1] or not set(pair) <= set(features):
                raise InputError(
                    f"An interaction joins two different features of the model; "
                    f"{' × '.join(map(str, pair))} does not."
                )
        self._check_sizes()
        self._check_least_squares()
        if self.response.name in (self.weights, self.counts, self.offset):
            raise InputError(f"{self.target} is the target, so it cannot weight or count the rows.")
        if not (features or self.intercept):
            raise InputError(
                "With no features and no intercept there is nothing to fit. "
                "Choose a feature or switch the intercept on."
            )

    def _check_least_squares(self) -> None:
        if not self.family.is_least_squares and (self.curve or self.has_error_bars):
            what = "A typed curve is" if self.curve else "Error bars are"
            raise InputError(f"{what} for Gaussian noise, not for a {self.family.called} model.")

    def _check_sizes(self) -> None:
        if self.exposure is not None and not self.family.takes_exposure:
            raise InputError(
                f"An exposure is for a model of a count, such as Poisson, not a "
                f"{self.family.called} one."
            )
        if self.trials is not None and not self.family.takes_trials:
            raise InputError(f"Trials are for a binomial model, not a {self.family.called} one.")
        if self.trials is None and self.family.takes_trials:
            raise InputError(
                f"Choose the column of trials: the total that {self.target} is out of."
            )
        if self.target == self.size:
            role = "number of trials" if self.trials else "exposure"
            raise InputError(f"{self.target} is the target, so it cannot be the {role} as well.")

    @property
    def size(self) -> str | None:
        """The column that a count is out of, if any: its exposure or its trials."""
        return self.trials if self.exposure is None else self.exposure

    @property
    def error_bars(self) -> str | None:
        return self.weights if self.has_error_bars else None

    @property
    def estimates_scale(self) -> bool:
        """Whether the residuals say how large the noise is, which gives t and F, not z and χ²."""
        return self.family.estimates_scale and not self.has_error_bars

    @property
    def noise_column(self) -> str | None:
        """The column, if any, that sets how noisy a new row is: its weight or its trials."""
        return self.weights if self.estimates_scale else self.trials

    @property
    def unweighted(self) -> "ModelSpec":
        return replace(self, weights=None, weight_power=1, has_error_bars=False)

    @property
    def needed_to_predict(self) -> list[str]:
        """The columns without which a new row has no prediction in the target's units."""
        more = (name for name in (self.offset, self.size) if name is not None)
        return [*dict.fromkeys([*self.features, *more])]

    @property
    def has_offset(self) -> bool:
        """Whether anything is added to θᵀx with no coefficient, as the log of an exposure is."""
        return self.offset is not None or self.exposure is not None

    def offset_at(self, inputs: Mapping[str, Floats]) -> Floats | float:
        """Return what is added to θᵀx. An offset that is not given is 0, and an exposure 1."""
        offset = inputs.get(self.offset, 0.0) if self.offset is not None else 0.0
        if self.exposure is None or self.exposure not in inputs:
            return offset
        with np.errstate(all="ignore"):
            return offset + np.log(inputs[self.exposure])

    @property
    def response(self) -> Target:
        """The target as it is modelled."""
        return Target(
            self.target, self.target_power, self.family, exposure=self.exposure, trials=self.trials
        )

    @property
    def features(self) -> list[str]:
        return [term.column for term in self.terms]

    @property
    def columns(self) -> list[str]:
        """Every column that the model reads."""
        others = (self.weights, self.counts, self.offset, self.size)
        more = (name for name in others if name is not None)
        return [*dict.fromkeys([self.target, *self.features, *more])]

    def reads_like(self, other: "ModelSpec") -> bool:
        """Whether the two differ only in what they make of the same inputs."""
        shape = ("terms", "curve", "interactions", "cross_terms", "intercept", "convention")
        rest = [each.name for each in fields(self) if each.name not in shape]
        is_alike = all(getattr(self, name) == getattr(other, name) for name in rest)
        return is_alike and self.features == other.features

    def form_of(self, column: str) -> Basis:
        return next(term.form for term in self.terms if term.column == column)

    def with_form(self, column: str, form: Basis) -> "ModelSpec":
        terms = (Term(column, form) if term.column == column else term for term in self.terms)
        return replace(self, terms=tuple(terms))

    def without(self, name: str) -> "ModelSpec":
        terms = tuple(term for term in self.terms if term.column != name)
        pairs = tuple(pair for pair in self.interactions if name not in pair)
        return replace(self, terms=terms, interactions=pairs)

    @property
    def weight_label(self) -> str:
        name, power = str(self.weights), self.weight_power
        return raised(name, power) if power > 0 else f"1 / {raised(name, -power)}"


def model_spec(
    target: str,
    features: Iterable[str] = (),
    *,
    degree: int = 1,
    forms: Mapping[str, Basis] | None = None,
    interactions: Iterable[tuple[str, str]] = (),
    cross_terms: bool = False,
    intercept: bool = True,
    log_target: bool = False,
    target_power: float = 1.0,
    family: Family | str = LINEAR,
    positive: object = None,
    weights: str | None = None,
    weight_power: float = 1,
    counts: str | None = None,
    offset: str | None = None,
    exposure: str | None = None,
    trials: str | None = None,
    curve: CurveSpec | None = None,
    error_bars: str | float | None = None,
    convention: Convention | str | None = None,
) -> ModelSpec:
    """Return a spec. A numeric feature is a polynomial of `degree`, unless it is in `forms`."""
    columns = [features] if isinstance(features, str) else list(features)
    columns, forms = curve.features if curve else columns, forms or {}
    for column in forms:
        if column not in columns:
            raise InputError(f"{column} is given a form but is not among the features.")
    if log_target and target_power not in (0, 1):
        raise InputError("Give the target a log or a power, not both.")
    if error_bars is not None:
        if weights is not None:
            raise InputError("Error bars weight the rows already. Give them or weights, not both.")
        weights, weight_power = str(error_bars), -2
    usual = Basis() if degree == 1 else Polynomial(degree)
    return ModelSpec(
        target,
        tuple(Term(column, forms.get(column, usual)) for column in columns),
        tuple(tuple(pair) for pair in interactions),  # type: ignore[misc]
        cross_terms,
        intercept,
        0.0 if log_target else float(target_power),
        _family_named(family) if isinstance(family, str) else family,
        None if positive is None else level_name(positive),
        weights,
        weight_power,
        counts,
        offset,
        convention if isinstance(convention, Convention) else convention_of(convention),
        exposure,
        trials,
        curve,
        error_bars is not None,
    )


def _family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise InputError(f"The family is {listing(FAMILIES, 'or')}, not {name!r}.")
    return FAMILIES[name]
