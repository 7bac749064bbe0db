"""How the rows count: their weights, their frequencies, and the kind of standard errors."""

from dataclasses import dataclass

from core.design import Tally, find_tally
from core.lazy import cached_property
from core.models import NO_TIME, ROW_ORDER, ErrorChoice
from core.tables import Table

from . import settings
from .memo import derived
from .setting import Choices, Setting

NONE, FOUND = NO_TIME, "(found)"


@dataclass(frozen=True, eq=False)
class RowOffer:
    """These settings, narrowed to the columns that could serve."""

    table: Table
    made: Choices
    kinds: dict[str, str]
    target: str

    @cached_property
    def tally(self) -> Tally | None:
        return _tally(self.table)

    @property
    def counts(self) -> Setting[str]:
        """A column that is named like a count, and has no other part, counts the rows."""
        tally, used = self.tally, (self.target, *self.made.get("features", ()))
        is_plain = tally and tally.is_named and tally.column not in used
        usual = tally.column if tally and is_plain else NONE
        return settings.COUNTS.among({NONE: "One row"} | self._named("number"), usual)

    @property
    def weights(self) -> Setting[str]:
        return settings.WEIGHTS.among({NONE: "None"} | self._named("number"))

    @property
    def clusters(self) -> Setting[str]:
        names = self._named("category") | self._named("number", "date")
        return settings.CLUSTER.among({NONE: "Choose a column"} | names)

    @property
    def times(self) -> Setting[str]:
        own = {FOUND: "Any date or year", ROW_ORDER: "The order of the rows", NONE: "None"}
        return settings.TIME.among(own | self._named("date", "number"))

    def column(self, setting: Setting[str]) -> str | None:
        return None if (name := setting.read(self.made)) == NONE else name

    @property
    def errors(self) -> ErrorChoice:
        kind, time = settings.ERRORS.read(self.made), self.times.read(self.made)
        cluster = self.column(self.clusters) if kind == "cluster" else None
        return ErrorChoice(
            "auto" if kind == "cluster" and cluster is None else kind,
            cluster,
            None if time == FOUND else time,
            settings.LAGS.read(self.made) if kind == "newey_west" else None,
        )

    def _named(self, *kinds: str) -> dict[str, str]:
        return {n: n for n, kind in self.kinds.items() if kind in kinds and n != self.target}


@derived()
def _tally(table: Table) -> Tally | None:
    return find_tally(table.frame)
