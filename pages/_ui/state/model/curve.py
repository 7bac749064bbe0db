"""A typed curve, and what the user has said of its parameters."""

import math
from dataclasses import dataclass

from core.curves import CurveSpec, Parameter, read_curve

from .. import settings
from ..setting import Choices, Setting, as_text


@dataclass(frozen=True, eq=False)
class CurveOffer:
    made: Choices
    setting: Setting[str]  # which starts as any example's own curve
    columns: list[str]
    x: str | None  # the column that x stands for, if none is called so
    target: str

    @property
    def formula(self) -> str:
        return self.setting.read(self.made).strip()

    @property
    def names(self) -> tuple[str, ...]:
        """Those of its parameters, fixed or not."""
        return read_curve(self.formula, self.columns, self.x, (), self.target).names

    @property
    def spec(self) -> CurveSpec | None:
        if not self.formula:
            return None
        parameters = [*map(self._parameter, self.names)]
        return read_curve(self.formula, self.columns, self.x, parameters, self.target)

    def _parameter(self, name: str) -> Parameter:
        start, lower, upper, fixed = (
            each.of(name).read(self.made) for each in settings.OF_A_PARAMETER
        )
        if fixed is not None:
            return Parameter(name, fixed, is_fixed=True)
        return Parameter(
            name, start, -math.inf if lower is None else lower, math.inf if upper is None else upper
        )


def choices_of(curve: CurveSpec) -> Choices:
    """Return the choices that give this curve again."""
    x = [column for name, column in curve.columns if name != column]
    made = {"curve": [curve.formula], "features": [*dict.fromkeys([*x, *curve.features])]}
    for each in curve.parameters:
        values = (
            (None, None, None, each.start)
            if each.is_fixed
            else (each.start, each.lower, each.upper, None)
        )
        for setting, value in zip(settings.OF_A_PARAMETER, values, strict=True):
            if value is not None and math.isfinite(value):
                made[setting.of(each.name).name] = [as_text(value)]
    return made
