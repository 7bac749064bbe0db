"""A Recipe as a Jupyter notebook. Its prose holds none of the user's text."""

import json

from ..recipe import Recipe
from ..script import script
from .in_python import python_lines

_OPENING = "# A fit made in Slopewise\n\nKeep this notebook in the folder that has `data.csv`."
_USUAL = "## The usual way\n\nThese are the lines to learn, and to change for your own work."
_IN_FULL = "## Step by step\n\nThis works out the very numbers that Slopewise showed."
_PICTURE = """\
import matplotlib.pyplot as plt

plt.scatter(fitted, y - fitted)
plt.axhline(0, color="grey")
plt.xlabel("Fitted value")
plt.ylabel("Residual");"""


def notebook(recipe: Recipe) -> str:
    cells = [("markdown", _OPENING)]
    if usual := python_lines(recipe):
        imports, reading, fitting = usual.split("\n\n", 2)
        cells += [("markdown", _USUAL), ("code", f"{imports}\n\n{reading}"), ("code", fitting)]
    whole = script(recipe).replace("Path(__file__).with_name(", "Path(", 1)
    cells += [("markdown", _IN_FULL), ("code", whole)]
    if not recipe.spec.family.is_multiclass:
        cells += [("markdown", "## The residuals"), ("code", _PICTURE)]
    written: list[dict[str, object]] = [
        {"id": f"cell-{at}", "cell_type": kind, "metadata": {}, "source": text.strip()}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for at, (kind, text) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    about = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": written, **about}, indent=1)
