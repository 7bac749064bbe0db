"""What was done to the data, as a document for someone else tells it."""

import re
from collections.abc import Collection, Iterator

from ..tables import Edits, Table, quoted, sentences
from ..wording import counted, listing

# Up to the last closing mark before another opens, since a cell may hold such marks itself.
_QUOTATION = re.compile(r"“.*?”(?![^“]*”)", re.DOTALL)


def data_notes(
    read: Table,
    edited: Table,
    prepared: Table,
    edits: Edits,
    columns: Collection[str],
    quotes_cells: bool,
) -> list[str]:
    """Return the notes of reading, editing and the steps that bear on these columns.

    Reading quotes the lines and cells that it left out. No model uses those, so they are withheld
    unless `quotes_cells`.
    """
    on_reading = [*sentences(read.said, columns)]
    if not quotes_cells:
        codes = {quoted(code) for _, each in read.settled.missing for code in each}
        on_reading = [without_cells(note, codes) for note in on_reading]
    on_steps = sentences((note for note in prepared.said if note not in edited.said), columns)
    return [*on_reading, *_on_edits(read, edits, columns), *on_steps]


def without_cells(note: str, harmless: Collection[str] = ()) -> str:
    """Return the note with each quotation emptied, but for the `harmless` ones."""
    return _QUOTATION.sub(lambda found: found[0] if found[0] in harmless else "“…”", note)


def _on_edits(read: Table, edits: Edits, columns: Collection[str]) -> Iterator[str]:
    """Yield notes that name every excluded row and edited cell, as a reader cannot look them up."""
    excluded = {row for row in edits.excluded_rows if row in read.frame.index}
    if excluded:
        rows = listing((row + 1 for row in sorted(excluded)), most=len(excluded))
        yield f"You excluded {counted(len(excluded), 'row')}: {rows}."
    cells = dict.fromkeys(
        f"{name} in row {row + 1}"
        for row, name, _ in edits.cells
        if name in columns and row in read.frame.index and row not in excluded
    )
    if cells:
        yield f"You edited {counted(len(cells), 'cell')}: {listing(cells, most=len(cells))}."
