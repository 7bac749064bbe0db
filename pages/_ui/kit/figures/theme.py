"""One colour-blind-safe palette, legible on light and dark, where each colour has one meaning."""

from typing import Any

from ..text import plot_text, scene_text
from .figure import Figure, Json

DATA = "#2E86C8"  # observations
MODEL = "#E0661A"  # the model on show: a fit, a descent, the user's line
EXACT = "#009E73"  # what it is held against: the optimum, the truth, the theory
RESIDUAL = "#C9649F"  # misses: residuals, flagged rows, failed intervals
TEST = "#8B6BD9"  # scores on the test set
MUTED = "#878D96"  # guides and context
INK = "currentColor"  # that of the text, light or dark: what the user has picked out

# Groups differ by marker or dash too, so that colour is never the only signal.
GROUP_COLOURS = (DATA, "#D99A00", "#8B6BD9", "#35B5C9", "#A6763C", "#7F9A2E", "#E27C7C", MUTED)
GROUP_SYMBOLS = ("circle", "diamond", "square", "cross", "x", "circle-open", "diamond-open")
# Classes fill whole regions side by side, so the first few differ under every colour blindness.
CLASS_COLOURS = (*GROUP_COLOURS[:2], "#C8506A", "#35B5C9", MUTED, "#7F9A2E", "#8B6BD9", "#A6763C")
RUN_COLOURS = (MODEL, "#8B6BD9", "#D99A00", "#35B5C9")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def group_style(index: int) -> Json:
    """Return the marker colour and symbol of the group at this position."""
    return {
        "color": GROUP_COLOURS[index % len(GROUP_COLOURS)],
        "symbol": GROUP_SYMBOLS[index % len(GROUP_SYMBOLS)],
    }


def class_style(index: int) -> Json:
    """Return the marker colour and symbol of the target's class at this position."""
    return group_style(index) | {"color": CLASS_COLOURS[index % len(CLASS_COLOURS)]}


def axis(title: str, **settings: Any) -> dict[str, Any]:
    """Return a 2-D axis whose title may hold users' text."""
    return {
        "title": {"text": plot_text(title), "font": {"size": 15}, "standoff": 8},
        "tickfont": {"size": 13},
        "exponentformat": "power",
        "minexponent": 7,
        "automargin": True,
        "zeroline": False,
        **settings,
    }


def new_figure(x_title: str = "", y_title: str = "", height: int = 380) -> Figure:
    """Return an empty figure in the house style, with its legend above the plot."""
    return Figure(
        layout={
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 30, "b": 10, "pad": 2},
            "font": {"size": 14},
            "xaxis": axis(x_title, showgrid=False),
            "yaxis": axis(y_title),
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "font": {"size": 14},
            },
            "hovermode": "closest",
        }
    )


def scene(x_title: str, y_title: str, z_title: str) -> dict[str, Any]:
    """Return the axes of a 3-D figure, with titles that may hold users' text."""
    titles = {"xaxis": x_title, "yaxis": y_title, "zaxis": z_title}
    style = {
        "tickfont": {"size": 12},
        "nticks": 5,
        "zeroline": False,
        "gridcolor": MUTED,
    }
    font = {"size": 13}  # any larger, and two long titles meet at the corner
    return {
        name: {"title": {"text": scene_text(text), "font": font}, **style}
        for name, text in titles.items()
    }
