"""What a fit's standard errors and prediction intervals allow for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from ..arrays import Floats, Indices
from ..design import Inputs, Variable
from ..errors import InputError
from ..lazy import cached_property
from ..structure import NO_TIME
from ..wording import listing

ERROR_KINDS = {
    "auto": "Automatic",
    "classical": "Textbook",
    "quasi": "For extra spread (quasi)",
    "hc1": "For uneven spread (HC1)",
    "hc3": "For uneven spread (HC3)",
    "cluster": "Clustered",
    "cr2": "Clustered, for few groups (CR2)",
    "newey_west": "Newey–West",
}
CLUSTERED_KINDS = ("cluster", "cr2")
_TITLES = {
    "classical": "textbook",
    "quasi": "quasi-likelihood",
    "hc1": "HC1",
    "hc3": "HC3",
    "cluster": "clustered",
    "cr2": "clustered CR2",
    "ar1": "AR(1)",
}


@dataclass(frozen=True)
class ErrorChoice:
    """The standard errors that a user asks for.

    `cluster` and `time` name columns. With None they are sought, and with NO_TIME there are none.
    """

    kind: str = "classical"
    cluster: str | None = None
    time: str | None = None
    lags: int | None = None

    def __post_init__(self) -> None:
        if self.kind not in ERROR_KINDS:
            raise InputError(
                f"There are no errors {self.kind!r}. Try {listing(ERROR_KINDS, 'or')}."
            )
        if self.kind in CLUSTERED_KINDS and self.cluster in (None, NO_TIME):
            raise InputError("Clustered errors need a cluster column.")
        if self.lags is not None and self.kind != "newey_west":
            raise InputError('Lags are for errors="newey_west".')
        if self.lags is not None and not (
            isinstance(self.lags, int | np.integer) and self.lags >= 0
        ):
            raise InputError("The lags must be a whole number from 0 up.")


class Clusters(NamedTuple):
    """A column whose groups the errors allow for."""

    column: str
    n_groups: int
    has_own_terms: bool = False  # the model gives each group a level, whose error is the textbook's


@dataclass(frozen=True)
class Errors:
    """The standard errors that a fit has. Automatic ones end as one of the other kinds, or `ar1`.

    Each interval is the widest of those by `kind`, for each of the `clusters`, and by the `rivals`.
    """

    kind: str = "classical"
    is_automatic: bool = False
    is_uneven: bool = False  # the spread, as far as the automatic choice could tell
    is_overdispersed: bool = False  # rows may vary more than their family or their bars say
    clusters: tuple[Clusters, ...] = ()
    rivals: tuple[str, ...] = ()
    lags: int = 0
    correlation: float = 0.0  # of neighbouring errors, for `ar1`
    wandering: tuple[str, ...] = ()  # columns that wander like random walks, so no errors hold

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind, *self.rivals)

    @property
    def cluster(self) -> str | None:
        """The first column whose groups they allow for."""
        return self.clusters[0].column if self.clusters else None

    @property
    def is_textbook(self) -> bool:
        return self.kind == "classical"

    @property
    def allows_for_runs(self) -> bool:
        """Whether rows may miss alike."""
        return self.kind in ("ar1", "newey_west", *CLUSTERED_KINDS)

    @property
    def title(self) -> str:
        """The name of this kind, as it reads within a sentence."""
        if self.rivals:  # any of them may have given an interval
            return "grouped" if self.clusters else "robust"
        return "withheld" if self.wandering else _TITLES.get(self.kind) or ERROR_KINDS[self.kind]


@dataclass(frozen=True, eq=False)
class Timeline:
    name: str  # a column, or ROW_ORDER
    order: Indices  # for each case, earliest first, the position of its row among those used
    times: Floats  # in that order; a date as its year, with the fraction gone
    columns: tuple[str, ...] = ()  # the time's, and then that of a panel's series
    steps: Floats | None = None  # periods since the case before; ∞ where a series starts


@dataclass(frozen=True)
class Driver:
    """Something that the spread changes with: a feature, or with no `variable` the fitted value."""

    variable: Variable | None
    knots: tuple[float, ...]  # from its least value to its greatest; two make a straight line
    is_logged: bool = False

    def columns(self, inputs: Inputs, linear: Floats) -> Floats:
        """Return an indicator for each level but the first, or a natural spline for each knot.

        Beyond the data, the spread stays as it is at its edge.
        """
        values, knots = inputs[self.variable.name] if self.variable else linear, self.knots
        values = np.clip(values, knots[0], knots[-1])
        if self.variable and self.variable.levels:
            return 1.0 * (values[:, None] == np.arange(1, len(self.variable.levels)))
        return self._splines(self._places(values))

    @cached_property
    def _splines(self) -> Callable[[Floats], Floats]:
        places, heights = self._places(np.array(self.knots)), np.eye(len(self.knots))[:, 1:]
        return scipy.interpolate.CubicSpline(places, heights, bc_type="natural")

    def _places(self, values: Floats) -> Floats:
        """Return how far along the values are, from 0 at the first knot to 1 at the last."""
        scale = np.log if self.is_logged else np.asarray
        return np.interp(scale(values), scale([self.knots[0], self.knots[-1]]), [0, 1])


@dataclass(frozen=True, eq=False)
class Spread:
    """σ as it changes from row to row: log σ² is linear in the drivers' columns."""

    drivers: tuple[Driver, ...]
    coefficients: Floats

    def at(self, inputs: Inputs, linear: Floats) -> Floats:
        """Return each row's σ, as a multiple of the fit's own."""
        columns = [
            np.ones((len(linear), 1)),
            *(each.columns(inputs, linear) for each in self.drivers),
        ]
        return np.exp(np.hstack(columns) @ self.coefficients / 2)


@dataclass(frozen=True, eq=False)
class DeferredSpread:
    """A spread that is fitted when a prediction first needs it. Coefficients never do."""

    fit: Callable[[], Spread]

    @cached_property
    def fitted(self) -> Spread:
        return self.fit()

    @property
    def drivers(self) -> tuple[Driver, ...]:
        return self.fitted.drivers

    def at(self, inputs: Inputs, linear: Floats) -> Floats:
        return self.fitted.at(inputs, linear)
