"""Sentences about local regression."""

from ...demos import MOST_SPOTS, SpanSweep
from ...design import Points, Variable
from ...wording import compact, listing, number


def window_sentence(variable: Variable, place: float, reach: float, height: float) -> str:
    return (
        f"At {variable.name} = {variable.words(place)}, the rows within {number(reach, 3)} "
        f"{variable.unit or 'of it'} count, and the nearest most. Their line passes through "
        f"{number(height)}, so the curve does too."
    )


def span_sentence(sweep: SpanSweep, shown: int, own_error: float) -> str:
    """Return which bandwidth validation favours, and how the user's own model compares."""
    errors, lowest, advised = sweep.errors["validation"], sweep.lowest, sweep.advised
    said = (
        f"By {sweep.method}, the error on unseen rows is least with {lowest}% of the rows in a "
        f"window: {compact(errors[lowest], 4)}."
    )
    if advised != lowest:
        said += f" The smoothest within one standard error of that has {advised}%."
    if shown not in (lowest, advised):
        said += f" At {shown}% it is {compact(errors[shown], 4)}."
    return said + (f" Your model’s is {compact(own_error, 4)}." if own_error >= 0 else "")


def local_notes(rows: Points, column: str) -> list[str]:
    notes = ["A local curve has no equation, so the other pages keep the sidebar’s model."]
    if others := [name for name in rows.variables if name != column]:
        notes.append(f"It follows {column} alone, and leaves out {listing(others)}.")
    if len({*rows.inputs[column][: 20 * MOST_SPOTS]}) > MOST_SPOTS:
        notes.append(f"For speed, the rows are pooled into {MOST_SPOTS} runs of neighbours.")
    return notes
