"""Finding which of a design's rows belong together."""

from dataclasses import replace

from ...design import Design
from ...structure import NO_TIME, Structure
from ..uncertainty import ErrorChoice
from .independence import timeline_of


def with_structure(design: Design, choice: ErrorChoice) -> Design:
    """Return the design with rows that know their groups and their time."""
    structure, rows = find_structure(design, choice), design.observations
    if structure == rows.structure:
        return design
    return replace(design, observations=replace(rows, structure=structure))


def find_structure(design: Design, choice: ErrorChoice) -> Structure:
    groups = () if choice.cluster in (None, NO_TIME) else (str(choice.cluster),)
    if choice.time in (None, NO_TIME):
        return Structure(groups)
    timeline = timeline_of(design.observations, choice.time)
    series = timeline.columns[1] if timeline and timeline.columns[1:] else None
    return Structure(groups, choice.time, series, has_runs=True)
