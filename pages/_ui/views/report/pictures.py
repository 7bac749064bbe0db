"""The pages' figures, as pictures in a Document."""

import json
from dataclasses import dataclass

from plotly.io import to_html
from plotly.offline import get_plotlyjs

from core.export import Picture

from ...browser import encoded
from ...kit.figures import INK, Figure, Json

HALF_PAGE_HEIGHT = 270  # of a picture that shares the page's width with another


@dataclass(frozen=True, eq=False)
class PlotlyDrawing:
    figure: Figure

    def html(self, width: int) -> str:
        figure = self.figure.copy().update_layout(width=width)
        return to_html(
            json.loads(encoded(figure.plain()), object_hook=_in_black),
            {"responsive": False, "displayModeBar": False},
            include_plotlyjs=False,
            full_html=False,
            validate=False,
        )

    def library(self) -> str:
        return get_plotlyjs()


def _in_black(settings: Json) -> Json:
    """Return the settings with the text's colour spelt out, since no theme is there to do it."""
    return settings | {"color": "black"} if settings.get("color") == INK else settings


def picture_of(figure: Figure, title: str = "") -> Picture:
    """Return the figure as a picture, which is a small one if it has a title."""
    if title:
        figure = figure.copy().update_layout(height=HALF_PAGE_HEIGHT, legend_font_size=11)
    return Picture(title, PlotlyDrawing(figure), figure.note)
