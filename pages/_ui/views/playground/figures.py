"""The Playground's two pairs of axes. Everything on them moves, so the browser draws it."""

from core.demos import Sheet, Viewport
from core.wording import number

from ...kit.figures import Figure, new_figure


def sheet_figure(sheet: Sheet) -> Figure:
    return _axes(sheet.x_name, sheet.y_name, sheet.window.x, sheet.window.y)


def bowl_figure(window: Viewport) -> Figure:
    height = f"Height at x = {number(window.pivot, 12)}"
    title = {
        "text": "Total area (RSS) of every line",
        "font": {"size": 15},
        "xref": "paper",
        "x": 0.5,
        "y": 0.98,
    }
    figure = _axes("Slope", height, window.slopes, window.y).update_layout(title=title)
    return figure.update_xaxes(showgrid=False, nticks=5).update_yaxes(showgrid=False)


def _axes(x_title: str, y_title: str, x: tuple[float, float], y: tuple[float, float]) -> Figure:
    frame = {"type": "linear", "showline": True, "mirror": True, "showgrid": True}
    figure = new_figure(x_title, y_title).add("scatter", x=[], y=[]).update_layout(margin_t=24)
    return figure.update_xaxes(frame, range=x).update_yaxes(frame, range=y)
