"""Curves that laboratories often fit, ready to be picked."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadyCurve:
    title: str
    formula: str  # of x

    def formula_for(self, columns: Collection[str]) -> str:
        """Return the formula, with a new name for any parameter that is called as a column is."""

        def free_name(match: re.Match[str]) -> str:
            name = match[0]
            while name in columns and name != "x":
                name += "_"
            return name

        return re.sub(r"[A-Za-z]\w*\b(?!\()", free_name, self.formula)


READY_CURVES = {
    "decay": ReadyCurve("Decay", "A*exp(-x/tau) + c"),
    "saturation": ReadyCurve("Saturation", "Vmax*x/(Km + x)"),
    "growth": ReadyCurve("Logistic growth", "K/(1 + exp(-r*(x - mid)))"),
    "power": ReadyCurve("Power", "a*x^b"),
    "peak": ReadyCurve("Peak", "A*exp(-(x - centre)^2/(2*width^2)) + c"),
    "dose": ReadyCurve("Dose response", "bottom + (top - bottom)/(1 + (EC50/x)^hill)"),
    "wave": ReadyCurve("Damped wave", "A*exp(-g*x)*cos(w*x + phi) + c"),
}
