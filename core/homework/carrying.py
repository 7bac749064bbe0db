"""How an answer follows from earlier ones, so that an error that is carried forward can be seen.

Each way is a formula of q1, q2 and so on, which gives the right answer when they are right.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..checking import Calculation

_PREDICTED = ("prediction", "confidence_interval", "prediction_interval", "successes")


def carrying_formulas(asked: Calculation, earlier: Sequence[Calculation]) -> list[str]:
    ways = _Ways(asked, earlier)
    by_quantity = {
        "coefficient": ways.coefficient,
        "std_error": ways.std_error,
        "coefficient_interval": ways.limit,
        "ratio": lambda: (f"exp({each})" for each in ways.own_coefficient()),
        "ratio_interval": lambda: (f"exp({each})" for each in ways.limit()),
        "theta": ways.next_theta,
        "loss_after": ways.loss_at_theta,
        **dict.fromkeys(_PREDICTED, ways.predicted),
        **dict.fromkeys(("sigma", "r_squared", "loss"), ways.from_rss),
    }
    return [
        each
        for each in dict.fromkeys(by_quantity.get(asked.quantity, tuple)())
        if "q" in each.replace("sqrt", "")
    ]


def _n(value: float) -> str:
    return f"({float(value)!r})"


class _Ways:
    def __init__(self, asked: Calculation, earlier: Sequence[Calculation]) -> None:
        self.asked, self.fit = asked, asked.exact
        self.earlier = {f"q{at}": each for at, each in enumerate(earlier, start=1)}

    def _named(self, quantity: str, **same: object) -> dict[str, Calculation]:
        return {
            name: each
            for name, each in self.earlier.items()
            if each.quantity == quantity
            and all(getattr(each, part) == value for part, value in same.items())
        }

    def _errors_in(self, quantity: str, **same: object) -> dict[int, str]:
        """Return how far off each coefficient that was asked for is, by its position."""
        return {
            each.position: f"({name} - {_n(each.value)})"
            for name, each in self._named(quantity, **same).items()
        }

    def _moved(self, value: float, row: Floats, errors: dict[int, str]) -> str:
        return " + ".join(
            [_n(value), *(f"{_n(row[at])}*{each}" for at, each in errors.items() if row[at])]
        )

    def _times(self, quantity: str, **same: object) -> list[str]:
        return [f"{name}/{_n(each.value)}" for name, each in self._named(quantity, **same).items()]

    @property
    def _means(self) -> Floats | None:
        """The mean of each term, if the fit passes through the means."""
        design, rows = self.fit.design, self.fit.design.observations
        if not (design.family.is_least_squares and design.spec.intercept):
            return None
        return np.average(design.encoding.original_matrix(rows.inputs, len(rows)), 0, rows.shares)

    def own_coefficient(self) -> list[str]:
        ratios = (f"log({name})" for name in self._named("ratio", term=self.asked.term))
        return [*self._named("coefficient", term=self.asked.term), *ratios]

    def coefficient(self) -> Iterator[str]:
        """The intercept is ȳ less each slope times its x̄."""
        yield from self.own_coefficient()
        if self.asked.position == 0 and (means := self._means) is not None:
            yield self._moved(self.asked.value, -means, self._errors_in("coefficient"))

    def std_error(self) -> Iterator[str]:
        return (f"{_n(self.asked.value)}*{each}" for each in self._times("sigma"))

    def limit(self) -> Iterator[str]:
        """A limit is the coefficient, and a margin in proportion to its standard error."""
        asked = self.asked
        limit = replace(asked, quantity="coefficient_interval")
        centre = replace(asked, quantity="coefficient").value
        yield from self._named("coefficient_interval", term=asked.term, end=asked.end)
        for middle in self.own_coefficient() or [_n(centre)]:
            for times in [*self._times("std_error", term=asked.term), *self._times("sigma")] or [
                "1"
            ]:
                yield f"{middle} + {_n(limit.value - centre)}*{times}"
            for name, other in self._named("coefficient_interval", term=asked.term).items():
                if other.end != asked.end:
                    yield f"2*{middle} - {name}"

    def predicted(self) -> Iterator[str]:
        """On the scale of θᵀx, a prediction moves with the coefficients, and its limits with it."""
        asked, family, target = self.asked, self.fit.family, self.fit.target
        if family.is_multiclass:
            return
        size = float(asked.at[str(asked.spec.trials)]) if asked.quantity == "successes" else 1.0
        centre, own = (
            float(family.link(target.modelled(np.array(each))))
            for each in (replace(asked, quantity="prediction").value, asked.value / size)
        )
        forth, back = self._scales()
        row, errors = (
            self.fit.design.encoding.original_matrix(asked.new_inputs, 1)[0],
            self._errors_in("coefficient"),
        )
        middles = [self._moved(centre, row, errors), *map(forth.format, self._named("prediction"))]
        if 0 not in errors and (means := self._means) is not None:
            middles.append(self._moved(centre, row - means, errors))
        for middle in middles:
            for times in self._times("sigma") or ["1"]:
                yield f"{_n(size)}*" + back.format(f"{middle} + {_n(own - centre)}*{times}")

    def _scales(self) -> tuple[str, str]:
        """Return the formulas from a prediction to θᵀx and back, with {0} for their argument."""
        link, power = self.fit.family.link, self.fit.target.power
        if link.statsmodels_name == "Log" or power == 0:
            return "log({0})", "exp({0})"
        if not link.is_identity:
            return "log({0}/(1 - {0}))", "logistic({0})"
        return (
            ("({0})", "({0})")
            if power == 1
            else (f"({{0}})^{_n(power)}", f"({{0}})^{_n(1 / power)}")
        )

    def from_rss(self) -> Iterator[str]:
        """σ, R² and the loss all come of RSS, which rises as a parabola if coefficients are off."""
        fit, summary = self.fit, self.fit.summary
        if not fit.family.is_least_squares or fit.penalty:
            return
        r = fit.design.r @ fit.design.conversion.inverse
        gram = r.T @ r * fit.design.observations.weight_unit / summary.rss
        left = 1 - summary.r_squared
        growths = [
            f"1 + {self._parabola(gram, self._errors_in('coefficient'))}",
            *self._times("loss"),
        ]
        growths += [f"({each})^2" for each in self._times("sigma")]
        growths += [f"(1 - {name})/{_n(left)}" for name in self._named("r_squared")]
        shapes = {
            "sigma": f"{_n(self.asked.value)}*sqrt({{}})",
            "r_squared": f"1 - {_n(left)}*({{}})",
        }
        yield from map(
            shapes.get(self.asked.quantity, f"{_n(self.asked.value)}*({{}})").format, growths
        )

    def _parabola(self, matrix: Floats, errors: dict[int, str]) -> str:
        pairs = ((i, j) for i in errors for j in errors if i <= j)
        return (
            " + ".join(
                f"{_n(matrix[i, j] * (1 + (i != j)))}*{errors[i]}*{errors[j]}" for i, j in pairs
            )
            or "0"
        )

    def next_theta(self) -> Iterator[str]:
        """On a bowl, a step multiplies any error in θ by I − αH."""
        run, loss = self.asked.descent, self.asked.problem.loss
        earlier = {each.descent for each in self._named("theta").values() if each.descent}
        for before in earlier if run and loss.is_quadratic else ():
            if run and before.steps < run.steps:
                step = np.eye(len(self.asked.theta)) - run.rate * loss.hessian(self.asked.theta)
                row = np.linalg.matrix_power(step, run.steps - before.steps)[self.asked.position]
                yield self._moved(self.asked.value, row, self._errors_in("theta", descent=before))

    def loss_at_theta(self) -> Iterator[str]:
        loss, theta = self.asked.problem.loss, self.asked.theta
        if loss.is_quadratic:
            errors = self._errors_in("theta", descent=self.asked.descent)
            along = self._moved(self.asked.value, loss.gradient(theta), errors)
            yield f"{along} + {self._parabola(loss.hessian(theta) / 2, errors)}"
