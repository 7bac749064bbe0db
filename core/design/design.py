"""A model laid over data: its columns, its rows and their reduced factor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Protocol

import numpy as np
from scipy.linalg import block_diag, solve_triangular

from ..arrays import Floats, inverted
from ..courses import Convention
from ..errors import InputError
from ..families import Family
from ..lazy import cached_property
from ..wording import counted, number
from .conversion import Conversion
from .encoding import Encoding, Scaling, learn_encoding
from .observations import Observations
from .points import Inputs, Points
from .reduction import reduce_roughly, reduce_rows, row_blocks
from .redundancy import LeftOut, find_redundancy
from .spec import ModelSpec
from .target import Target


class NeedsTerms(InputError):
    """A typed curve was asked for what only a sum of terms has."""

    def __init__(self, said: str = "This needs a sum of terms, and a typed curve is not one."):
        super().__init__(said)


class ModelShape(Protocol):
    """What makes a design's columns: an `Encoding` of terms, or a curve's `Tangent`."""

    @property
    def labels(self) -> list[str]: ...

    def fill(self, matrix: Floats, inputs: Inputs) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Design:
    """The model is h = target_shift + Wβ, for working columns W and working coefficients β."""

    observations: Observations
    shape: ModelShape
    wide_conversion: Conversion  # before `left_out`, as are the notes
    target_shift: float
    factor: Floats  # triangular, of [W, y − target_shift]
    wide_notes: tuple[str, ...]
    is_exact: bool = False  # the columns reproduce the target to within rounding
    left_out: LeftOut | None = None
    # Once `of_full_rank` has found so. A changed copy has to be looked at again.
    has_full_rank: bool = field(default=False, init=False)

    @property
    def encoding(self) -> Encoding:
        if not isinstance(self.shape, Encoding):
            raise NeedsTerms
        return self.shape

    @property
    def conversion(self) -> Conversion:
        return self.left_out.conversion if self.left_out else self.wide_conversion

    @property
    def notes(self) -> tuple[str, ...]:
        return self.wide_notes + (self.left_out.notes if self.left_out else ())

    @property
    def spec(self) -> ModelSpec:
        return self.observations.spec

    @property
    def family(self) -> Family:
        return self.spec.family

    @property
    def target(self) -> Target:
        return self.observations.target

    @property
    def points(self) -> Points:
        """The rows that were used, for a picture."""
        return self.observations

    @property
    def test_points(self) -> Points | None:
        """The rows of the test set that can be scored, if there is one."""
        return self.observations.test

    @property
    def row_notes(self) -> tuple[str, ...]:
        """The notes that are about the rows alone, and hold for any model of them."""
        return self.observations.notes

    @property
    def lost(self) -> str:
        """The note on rows that were left out, if any were."""
        return self.observations.lost

    @property
    def n_cases(self) -> int:
        """The m of every formula. With counts it is more than the rows that arrays have."""
        return self.observations.n_cases

    @property
    def y(self) -> Floats:
        return self.observations.y

    @property
    def labels(self) -> list[str]:
        return self.shape.labels

    @property
    def n_terms(self) -> int:
        return len(self.labels)

    # A multiclass model has a coefficient for each term in each class but the baseline. They are
    # kept in one flat array, class by class.

    @property
    def n_coefficients(self) -> int:
        return self.n_terms * self.target.n_predictors

    @property
    def coefficient_labels(self) -> list[str]:
        if not (self.family.is_multiclass and self.target.classes):
            return self.labels
        return [f"{name}: {label}" for name in self.target.classes[1:] for label in self.labels]

    def coefficients_of(self, columns: Iterable[int]) -> list[int]:
        """Return the positions of these columns' coefficients."""
        starts = range(0, self.n_coefficients, self.n_terms)
        return sorted(start + column for column in columns for start in starts)

    def for_each_class(self, matrix: Floats) -> Floats:
        """Return a matrix that acts on the terms as one that acts on all the coefficients."""
        count = self.target.n_predictors
        return matrix if count == 1 else block_diag(*[matrix] * count)

    def shaped(self, working: Floats) -> Floats:
        """Return what the columns are multiplied by: the coefficients, or a column for a class."""
        return working.reshape(-1, self.n_terms).T if self.family.is_multiclass else working

    @property
    def r(self) -> Floats:
        """R of W = QR."""
        return self.factor[:-1, :-1]

    @property
    def qty(self) -> Floats:
        """Qᵀ(y − target_shift), so that RSS(β) = ‖Rβ − qty‖² + the least RSS."""
        return self.factor[:-1, -1]

    @property
    def least_rss(self) -> float:
        return 0.0 if self.is_exact else float(self.factor[-1, -1] ** 2)

    @property
    def tss(self) -> float:
        """The total sum of squares: about the mean, or about zero if there is no intercept."""
        return float(np.sum(self.qty[int(self.spec.intercept) :] ** 2)) + self.least_rss

    def rss(self, working: Floats) -> float:
        return float(np.sum((self.r @ working - self.qty) ** 2)) + self.least_rss

    @property
    def least_squares(self) -> Floats:
        """The working coefficients β, from Rβ = Qᵀy."""
        return solve_triangular(self.r, self.qty)

    @cached_property
    def r_inverse(self) -> Floats:
        return inverted(self.r)

    @cached_property
    def matrix(self) -> Floats:
        """W in full. Most work needs only the factor, so this is built on demand."""
        return self.encode(self.observations.inputs, len(self.observations))

    @cached_property
    def weighted_matrix(self) -> Floats:
        """Each row of W times the root of its weight, as one of its cases enters the factor."""
        return self.observations.weighted(self.matrix)

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of H = X(XᵀX)⁻¹Xᵀ, for one case in each row."""
        return leverages(self.weighted_matrix, self.r_inverse)

    def in_convention(self, convention: Convention) -> "Design":
        spec = replace(self.spec, convention=convention)
        return (
            self
            if spec == self.spec
            else replace(self, observations=replace(self.observations, spec=spec))
        )

    def encode(self, inputs: Inputs, n_rows: int) -> Floats:
        """Return the working columns of any rows."""
        matrix = np.empty((n_rows, self.n_terms), order="F")
        for rows in row_blocks(n_rows, self.n_terms):
            block = {name: values[rows] for name, values in inputs.items()}
            self.shape.fill(matrix[rows], block)
        return matrix

    def blocks(self, rows: Observations) -> Iterator[tuple[slice, Floats]]:
        """Yield any rows in the working columns, a few at a time, each block with its place."""
        for place in row_blocks(len(rows), self.n_terms):
            block = rows.take(place)
            yield place, self.encode(block.inputs, len(block))

    def linear(self, working: Floats, rows: Observations | None = None) -> Floats:
        """Return θᵀx, with any offset, for the design's own rows or for others."""
        working = self.shaped(working)
        if rows is None:
            return self.observations.with_offset(self.matrix @ working + self.target_shift)
        with np.errstate(all="ignore"):
            parts = [x @ working for _, x in self.blocks(rows)]
        return rows.with_offset(np.concatenate([working[:0], *parts]) + self.target_shift)

    def linear_at(self, working: Floats, inputs: Inputs, n_rows: int) -> Floats:
        """Return θᵀx at any inputs, with no offset."""
        return self.heights(working, inputs, self.encode(inputs, n_rows)) + self.target_shift

    def heights(self, working: Floats, inputs: Inputs, matrix: Floats) -> Floats:
        """Return θᵀx less the target's shift, at inputs whose working columns are at hand."""
        return matrix @ self.shaped(working)

    @property
    def to_explain(self) -> Floats:
        """The values whose least-squares fit to the columns leaves the model's residuals."""
        return self.observations.y_less_offset - self.target_shift

    def misses(self, working: Floats) -> Floats:
        """Return each row's target less its mean."""
        # The shift comes off y first: a large mean would otherwise round small residuals away.
        unshifted = self.family.mean(self.observations.with_offset(self.matrix @ working))
        return self.y - self.target_shift - unshifted

    def original(self, *parts: Floats) -> Floats:
        """Return working coefficients, given whole or as parts to add, in the user's units."""
        working = [sum(map(Fraction, each), Fraction(0)) for each in zip(*parts, strict=True)]
        working[0] += Fraction(self.target_shift)
        starts = range(0, len(working), self.n_terms)
        by_class = (self.conversion.apply(working[at : at + self.n_terms]) for at in starts)
        return np.array([float(value) for values in by_class for value in values])

    def working(self, original: Floats) -> Floats:
        """Return the working coefficients that stand for these, which are in the user's units."""
        unshifted = np.array(original, dtype=float)
        unshifted[..., 0] -= self.target_shift
        return unshifted @ self.for_each_class(self.conversion.inverse).T


def encode_design(observations: Observations) -> Design:
    """Return a design with every column of the spec, which will do for a penalty or a prior."""
    spec = observations.spec
    encoding = learn_encoding(observations)
    centre = Scaling.of(observations.y_less_offset, spec.target, observations.counts).shift
    shift = centre if spec.intercept and spec.family.is_least_squares else 0.0
    baselines = [
        f"The baseline of {feature.variable.name} is {levels[0]}."
        for feature in encoding.features
        if len(levels := feature.variable.levels or ()) > 1 and feature.first_level
    ]
    conversion = Conversion.of(encoding)
    reduce = reduce_rows if spec.family.is_least_squares else reduce_roughly
    factor = reduce(encoding, observations, shift)
    notes = (*observations.notes, *baselines)
    return Design(observations, encoding, conversion, shift, factor, notes)


def of_full_rank(design: Design) -> Design:
    """Return `independent_part`, unless that could not be fitted or would match any target."""
    if design.has_full_rank:
        return design
    refuse_constant_target(design)
    if design.n_terms > design.n_cases:  # a rank that is beyond doubt may refuse it at once
        _refuse_too_few_rows(
            design, rank=int(np.linalg.matrix_rank(design.r, 1e-6 * np.abs(design.r).max()))
        )
    narrow = independent_part(design)
    _refuse_too_few_rows(design, rank=narrow.n_terms)
    if not narrow.n_terms:
        raise InputError(
            "Every feature is zero in every row and there is no intercept, so there is nothing "
            "to fit. Choose another feature or switch the intercept on."
        )
    object.__setattr__(narrow, "has_full_rank", True)
    return narrow


def independent_part(design: Design) -> Design:
    """Return the design without the columns that add nothing to those before them."""
    if design.spec.curve:  # whose search has refused any parameter that adds nothing
        return design
    encoding = design.encoding
    target_scaling = Scaling(design.target_shift, float(np.ptp(design.y)) or 1.0)
    found = find_redundancy(design.factor, encoding, target_scaling, len(design.observations))
    # Through a link, columns that add up to the target do not predict it exactly.
    is_exact = found.target_is_exact and design.family.link.is_identity
    if not found.relations:
        return replace(design, is_exact=is_exact)
    products = (each for at, each in enumerate(encoding.products) if at not in found.relations)
    return replace(
        design,
        shape=replace(encoding, products=tuple(products)),
        wide_conversion=design.conversion,
        factor=found.factor,
        wide_notes=design.notes,
        is_exact=is_exact,
        left_out=LeftOut(encoding, design.conversion, found.relations),
    )


def refuse_constant_target(design: Design) -> None:
    y = design.y
    if design.n_cases < 2:
        raise InputError(
            f"There are too few rows: {design.n_cases} can be used, and a fit needs at least 2."
        )
    if design.spec.family.outcome == "count":
        _refuse_constant_count(design)
    elif np.ptp(y) == 0:
        raise InputError(
            f"{design.target.label} is {number(y[0], 8)} in every row, so there is "
            "nothing to explain and R² is undefined. Choose a target that varies."
        )


def _refuse_constant_count(design: Design) -> None:
    """Refuse counts that are all alike, unless they are rates that differ by their exposures."""
    y, offset = design.y, design.observations.offset
    rates_differ = offset is not None and np.ptp(offset) > 0 and design.family.can_fit(y)
    if np.ptp(y) == 0 and not rates_differ:
        raise InputError(
            f"{design.target.observed_label} is {number(y[0], 8)} in every row, so there is "
            "nothing to explain. Choose a target that varies."
        )


def _refuse_too_few_rows(design: Design, rank: int) -> None:
    """Refuse a model whose independent columns would match any target exactly."""
    n_terms = int(np.any(design.r, axis=0).sum())  # constant columns are left out anyway
    if n_terms > design.n_cases and rank >= len(np.unique(design.matrix, axis=0)):
        most = design.n_cases - 1 - design.spec.intercept
        noun = "feature" if design.n_terms <= len(design.spec.terms) + 1 else "feature term"
        raise InputError(
            f"{counted(design.n_cases, 'row')} cannot determine {n_terms} coefficients: any target "
            f"would be matched exactly. Choose at most {counted(max(most, 1), noun)}, add rows, "
            "or use a ridge or lasso penalty."
        )


def leverages(x: Floats, root: Floats, weights: Floats | float = 1.0) -> Floats:
    """w·xᵀ(XᵀWX)⁻¹x for each row x, where root·rootᵀ is that inverse. Nearly 1 counts as 1."""
    result = np.empty(len(x))
    for rows in row_blocks(len(x), len(root)):
        q = x[rows] @ root
        result[rows] = np.einsum("ij,ij->i", q, q)
    result *= weights
    return np.where((result > 1 - 1e-10) & (result < 1 + 1e-4), 1.0, result)
