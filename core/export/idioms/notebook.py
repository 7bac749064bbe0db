"""A Recipe as a Jupyter notebook. Its prose holds none of the user's text."""

import json

_OPENING = "# A fit made in Slopewise\n\nKeep this notebook in the folder that has `data.csv`."
_USUAL = "## The usual way\n\nThese are the lines to learn, and to change for your own work."
_IN_FULL = "## Step by step\n\nThis works out the very numbers that Slopewise showed."
_PICTURE = """\
import matplotlib.pyplot as plt

plt.scatter(fitted, y - fitted)
plt.axhline(0, color="grey")
plt.xlabel("Fitted value")
plt.ylabel("Residual");"""


def notebook(script: str, usual: str | None, has_one_fitted_value: bool) -> str:
    """Return a notebook of the `usual` few lines, if there are any, and then of fit.py."""
    cells = [("markdown", _OPENING)]
    if usual:
        imports, reading, fitting = usual.split("\n\n", 2)
        cells += [("markdown", _USUAL), ("code", f"{imports}\n\n{reading}"), ("code", fitting)]
    whole = script.replace("Path(__file__).with_name(", "Path(", 1)
    cells += [("markdown", _IN_FULL), ("code", whole)]
    if has_one_fitted_value:
        cells += [("markdown", "## The residuals"), ("code", _PICTURE)]
    written: list[dict[str, object]] = [
        {"id": f"cell-{at}", "cell_type": kind, "metadata": {}, "source": text.strip()}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for at, (kind, text) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    about = {"metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": written, **about}, indent=1)
