"""Changes by hand."""

from dataclasses import dataclass, replace

from .table import Table, digest_of


@dataclass(frozen=True)
class Edits:
    cells: tuple[tuple[int, str, str | None], ...] = ()
    excluded_rows: tuple[int, ...] = ()
    baselines: tuple[tuple[str, str], ...] = ()


def apply_edits(table: Table, edits: Edits) -> Table:
    frame = table.frame.drop(index=list(edits.excluded_rows))
    return replace(table, frame=frame, digest=digest_of(table.digest.encode(), edits))
