"""A model as plain, hashable data: what is explained, and by which terms."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..courses import Convention, convention_of
from ..errors import InputError
from ..families import LINEAR, LOGISTIC, Family, PenaltyKind
from ..spelling import level_name
from ..wording import listing, raised
from .bases import Basis, Polynomial

FAMILIES: dict[str, Family] = {family.name: family for family in (LINEAR, LOGISTIC)}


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
    """`strength` is λ. The model's convention says what that means, and what is charged."""

    kind: PenaltyKind
    strength: float

    def __post_init__(self) -> None:
        if self.kind not in ("ridge", "lasso") or not 0 < self.strength < math.inf:
            raise InputError("A penalty is ridge or lasso, with a strength above zero.")


@dataclass(frozen=True)
class ModelSpec:
    target: str
    terms: tuple[Term, ...] = ()
    interactions: tuple[tuple[str, str], ...] = ()
    cross_terms: bool = False  # products of the polynomial features, up to their highest degree
    intercept: bool = True
    log_target: bool = False
    family: Family = LINEAR
    positive: str | None = None  # the class whose probability is modelled; None is the last
    weights: str | None = None  # a column that, to this power, is in proportion to 1 / variance
    weight_power: float = 1
    counts: str | None = None  # a column that says how many rows each one stands for
    convention: Convention = field(default_factory=Convention)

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
        if self.log_target and not self.family.has_sigma:
            raise InputError(f"A log target is for linear models, not for {self.family.name} ones.")
        if self.weights is not None and not self.family.has_sigma:
            raise InputError(
                "Weights are for linear models. For a table of frequencies, use counts."
            )
        if self.target in (self.weights, self.counts):
            raise InputError(f"{self.target} is the target, so it cannot weight or count the rows.")
        if not (features or self.intercept):
            raise InputError(
                "With no features and no intercept there is nothing to fit. "
                "Choose a feature or switch the intercept on."
            )

    @property
    def features(self) -> list[str]:
        return [term.column for term in self.terms]

    @property
    def columns(self) -> list[str]:
        """All that the model reads."""
        more = (name for name in (self.weights, self.counts) if name is not None)
        return [*dict.fromkeys([self.target, *self.features, *more])]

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
    family: Family | str = LINEAR,
    positive: object = None,
    weights: str | None = None,
    weight_power: float = 1,
    counts: str | None = None,
    convention: Convention | str | None = None,
) -> ModelSpec:
    """Every numeric feature is a polynomial of `degree`, unless `forms` gives it its own form."""
    columns = [features] if isinstance(features, str) else list(features)
    forms = forms or {}
    for column in forms:
        if column not in columns:
            raise InputError(f"{column} is given a form but is not among the features.")
    usual = Basis() if degree == 1 else Polynomial(degree)
    return ModelSpec(
        target,
        tuple(Term(column, forms.get(column, usual)) for column in columns),
        tuple(tuple(pair) for pair in interactions),  # type: ignore[misc]
        cross_terms,
        intercept,
        log_target,
        _family_named(family) if isinstance(family, str) else family,
        None if positive is None else level_name(positive),
        weights,
        weight_power,
        counts,
        convention if isinstance(convention, Convention) else convention_of(convention),
    )


def _family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise InputError(f"The family is {listing(FAMILIES, 'or')}, not {name!r}.")
    return FAMILIES[name]
