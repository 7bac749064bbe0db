"""The coefficients θ that descent moves: in the user's own units, or of standardised terms."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, inverted
from ..design import Design, fold, row_blocks


@dataclass(frozen=True, eq=False)
class Coordinates:
    """A θ for a design, whose working coefficients are then β = matrix · θ + offset."""

    matrix: Floats
    inverse: Floats
    offset: Floats
    is_standardised: bool = True

    def to_working(self, theta: Floats) -> Floats:
        """Return β for one θ, or for a stack of them in rows."""
        return (self._by_class(theta) @ self.matrix.T + self.offset).reshape(theta.shape)

    def from_working(self, working: Floats) -> Floats:
        return ((self._by_class(working) - self.offset) @ self.inverse.T).reshape(working.shape)

    def _by_class(self, values: Floats) -> Floats:
        """Return a row for each class of a multiclass model. All have the same coordinates."""
        width = len(self.offset)
        return values if values.shape[-1] == width else values.reshape(-1, width)


def raw(design: Design) -> Coordinates:
    """Return the coordinates in which θ is what the coefficient table shows."""
    conversion = design.conversion
    return Coordinates(conversion.inverse, conversion.matrix, _unshift(design), False)


def standardised(design: Design, *, centre_target: bool = False) -> Coordinates:
    """Return coordinates in which each term has mean 0 and SD 1, with powers centred first.

    With no intercept, centring would change the model, so the terms are only scaled.
    """
    first = int(design.spec.intercept)
    spreads = np.linalg.norm(design.r[first:], axis=0) / np.sqrt(design.n_cases)
    inverse = np.diag(np.where((spreads > 0) & ~constant_terms(design), spreads, 1.0))
    if design.spec.intercept:
        inverse[0] = design.r[0] / design.r[0, 0]  # the column means
    matrix = inverted(inverse)
    offset = np.zeros(design.n_terms) if centre_target else _unshift(design)
    return Coordinates(matrix, inverse, offset)


def as_in_course(design: Design, standardise: bool) -> Coordinates:
    """Return raw coordinates, or those standardised as the model's course does it."""
    if not standardise:
        return raw(design)
    plain, convention, first = (
        standardised(design),
        design.spec.convention,
        int(design.spec.intercept),
    )
    if convention.centres_powers and not convention.ddof:
        return plain
    inverse = plain.inverse.copy()
    if not convention.centres_powers:
        columns = design.r @ design.conversion.inverse
        spreads = np.hypot.reduce(columns[first:], axis=0, initial=0.0)
        is_varied = spreads > 1e-14 * np.hypot.reduce(columns, axis=0, initial=0.0)
        spreads = np.where(is_varied, spreads / np.sqrt(design.n_cases), 1.0)
        inverse[first:] = (spreads[:, None] * design.conversion.matrix)[first:]
    inverse[first:] *= np.sqrt(design.n_cases / max(design.n_cases - convention.ddof, 1))
    return Coordinates(inverted(inverse), inverse, plain.offset)


def divided_by_sd(design: Design) -> Coordinates:
    """Return coordinates that divide each term by its SD and do not centre it, as glmnet does."""
    spreads, m = term_sds(design), design.n_cases
    spreads *= np.sqrt(m / max(m - design.spec.convention.ddof, 1))
    inverse = np.where(spreads > 0, spreads, 1.0)[:, None] * design.conversion.matrix
    return Coordinates(inverted(inverse), inverse, _unshift(design))


def term_sds(design: Design) -> Floats:
    """Return the SD of each of the user's terms, dividing by m, or 0 where it is only rounding."""
    factor = design.r
    if not design.spec.intercept:  # a column of ones takes the means into the factor's first row
        factor = np.zeros((design.n_terms + 1, design.n_terms + 1))
        for rows in row_blocks(len(design.observations), design.n_terms):
            block = design.observations.take(rows)
            with_ones = np.insert(design.encode(block.inputs, len(block)), 0, 1.0, axis=1)
            factor = fold(factor, block.pooled(with_ones), rows.start)
        factor = factor[:, 1:]
    columns = factor @ design.conversion.inverse
    spreads = np.hypot.reduce(columns[1:], axis=0, initial=0.0)
    is_varied = spreads > 1e-14 * np.hypot.reduce(columns, axis=0, initial=0.0)
    return np.where(is_varied, spreads / np.sqrt(design.n_cases), 0.0)


def scalings(design: Design, coordinates: Coordinates) -> tuple[Floats, Floats]:
    """Return the mean that comes off each term, and the SD that divides it."""
    sizes = np.diag(design.conversion.matrix)
    means = (design.r @ design.conversion.inverse)[0] / design.r[0, 0]
    if design.spec.convention.centres_powers:
        is_product = [len(product) > 1 for product in design.encoding.products]
        means = np.where(is_product, coordinates.inverse[0] / sizes, means)
    return means * design.spec.intercept, np.diag(coordinates.inverse) / sizes


def constant_terms(design: Design) -> Mask:
    """Return which terms vary only by rounding, which standardising would make a signal of."""
    first, r = int(design.spec.intercept), design.r
    constant = np.linalg.norm(r[first:], axis=0) <= 1e-11 * np.linalg.norm(r, axis=0)
    constant[:first] = False
    return constant


def _unshift(design: Design) -> Floats:
    return -design.target_shift * np.eye(design.n_terms)[0]
