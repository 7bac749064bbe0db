"""How the rows count: their weights, their frequencies, and the kind of standard errors."""

from dataclasses import dataclass

from core.models import ERROR_KINDS, NO_TIME, ROW_ORDER, ErrorChoice
from core.tables import Tally, weight_power_for

from .. import settings
from ..setting import Choices, Setting

NONE, FOUND = NO_TIME, "(found)"


@dataclass(frozen=True, eq=False)
class RowOffer:
    """The settings about rows, narrowed to the columns that could serve."""

    tally: Tally | None
    made: Choices
    kinds: dict[str, str]
    target: str
    is_count: bool = False  # of events or of successes, which can have a dispersion

    @property
    def counts(self) -> Setting[str]:
        """The column of counts. It starts as one that is named so and has no other part."""
        tally, used = self.tally, (self.target, *self.made.get("features", ()))
        is_plain = tally and tally.belief != "possible" and tally.column not in used
        usual = tally.column if tally and is_plain else NONE
        return settings.COUNTS.among({NONE: "One row"} | self._named("number"), usual)

    @property
    def weights(self) -> Setting[str]:
        return settings.WEIGHTS.among({NONE: "None"} | self._named("number"))

    @property
    def weight_power(self) -> Setting[float]:
        """The weights' power. It starts negative for a column named like an SD or a variance."""
        return settings.WEIGHT_POWER.usually(weight_power_for(self.column(self.weights) or ""))

    @property
    def clusters(self) -> Setting[str]:
        names = self._named("category") | self._named("number", "date")
        return settings.CLUSTER.among({FOUND: "Any that are found", NONE: "None"} | names)

    @property
    def times(self) -> Setting[str]:
        own = {FOUND: "Any date or year", ROW_ORDER: "The order of the rows", NONE: "None"}
        return settings.TIME.among(own | self._named("date", "number"))

    def column(self, setting: Setting[str]) -> str | None:
        return None if (name := setting.read(self.made)) == NONE else name

    @property
    def error_kinds(self) -> Setting[str]:
        """The kind of errors. A course starts with the textbook's, to match its book."""
        has_course = settings.COURSE.read(self.made) != settings.COURSE.default
        kinds = [kind for kind in ERROR_KINDS if self.is_count or kind != "quasi"]
        return settings.ERRORS.among(kinds, "classical" if has_course else "auto")

    @property
    def awaits_groups(self) -> bool:
        """Whether the kind of errors needs a column of groups, and none is named yet."""
        is_named = self.clusters.read(self.made) not in (FOUND, NONE)
        return self.error_kinds.read(self.made) in ("cluster", "cr2") and not is_named

    @property
    def errors(self) -> ErrorChoice:
        kind, time = self.error_kinds.read(self.made), self.times.read(self.made)
        cluster = self.clusters.read(self.made)
        return ErrorChoice(
            "auto" if self.awaits_groups else kind,
            None if cluster == FOUND else cluster,
            None if time == FOUND else time,
            settings.LAGS.read(self.made) if kind == "newey_west" else None,
        )

    def _named(self, *kinds: str) -> dict[str, str]:
        return {n: n for n, kind in self.kinds.items() if kind in kinds and n != self.target}
