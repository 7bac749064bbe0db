"""Log axes for the picture of a target against one feature."""

import numpy as np

from core.design import Points
from core.models import padded, picture_for
from core.wording import counted

from .figure import Figure

_AXES = {"plain": "", "log_x": "x", "log_y": "y", "log_log": "xy"}


def on_axes(figure: Figure, rows: Points, axes: str) -> Figure:
    """Return the picture of these rows on such axes. It says what it cannot draw."""
    if not _AXES[axes]:
        return figure
    figure, said = figure.copy(), []
    if picture_for(rows) != "curve" or rows.spec.family.is_multiclass:
        said.append("Log axes are for a picture along one feature, so these stay plain.")
    for axis in "" if said else _AXES[axes]:
        (variable,) = rows.numeric
        values = rows.inputs[variable.name] if axis == "x" else rows.as_rates().y
        name, is_drawn = variable.name if axis == "x" else rows.target.label, values > 0
        if not is_drawn.any() or (variable.unit if axis == "x" else rows.spec.family.has_classes):
            said.append(f"{name} cannot have a log axis.")
            continue
        limits = padded(np.log10(values[is_drawn]), 0.08)
        figure.update_layout(
            **{
                f"{axis}axis": {
                    "type": "log",
                    "range": [*limits],
                    "tickformat": ",~g",
                    "minorloglabels": "complete",
                }
            }
        )
        if hidden := int(np.sum(~is_drawn)):
            said.append(
                f"A log axis cannot show the {counted(hidden, 'row')} where {name} is 0 or less."
            )
    figure.note = " ".join(filter(None, [figure.note, *said]))
    return figure
