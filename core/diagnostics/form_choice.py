"""Which form a feature should take: the simplest that predicts about as well as any."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..arrays import Mask
from ..design import Basis, Design, Fourier, Log, SquareRoot, of_full_rank
from ..errors import InputError
from ..lazy import cached_property
from ..models import Model
from ..progress import Progress, quietly
from ..solvers import null_linear
from ..validation import HeldOut, OtherTerms, Split, held_out_predictions
from .flexibility import FLEXIBLE, forms_like, size_of, usual_form, width


@dataclass(frozen=True)
class FormScore:
    """A form's errors, as the family measures them. They are NaN where it has no fit."""

    form: Basis
    training: float = np.nan
    validation: float = np.nan
    std_error: float = np.nan  # of `validation`, from the spread of the held-out errors
    refusal: str = ""
    test: float = np.nan  # which no advice looks at

    @property
    def is_judged(self) -> bool:
        return bool(np.isfinite(self.validation))


@dataclass(frozen=True)
class Advice:
    lowest: FormScore
    ceiling: float  # the lowest error plus its standard error
    simplest: FormScore  # of those under the ceiling
    current: FormScore | None
    choice: FormScore  # `simplest`, unless the current form does as well

    @property
    def keeps_current(self) -> bool:
        return self.choice is self.current


@dataclass(frozen=True, eq=False)
class Judge:
    """Scores forms of one feature, each once, and all on the same rows and the same split."""

    model: Model
    design: Design
    column: str
    split: Split
    _scores: dict[Basis, FormScore] = field(default_factory=dict)

    def score(self, form: Basis) -> FormScore:
        if form not in self._scores:
            self._scores[form] = self._score(form)
        return self._scores[form]

    def model_with(self, form: Basis) -> Model:
        """Return the model with this form for the feature."""
        return self.model.exact.with_spec(self.model.spec.with_form(self.column, form))

    def advise(
        self, scores: Iterable[FormScore], current: FormScore | None = None
    ) -> Advice | None:
        """Return what the one-standard-error rule picks. `current` yields only to less error."""
        judged = [each for each in (current, *scores) if each and each.is_judged]
        if not judged:
            return None
        least = min(each.validation for each in judged)
        rounding = 1e-20 * self._blind_error + 1e-9 * least
        lowest = next(each for each in judged if each.validation <= least + rounding)
        ceiling = lowest.validation + lowest.std_error + rounding
        near = [each for each in judged if each.validation <= ceiling]

        def simplest_of(some: list[FormScore]) -> FormScore:
            def rank(score: FormScore) -> tuple[int, bool, bool, float]:
                return (
                    width(score.form),
                    score is not current,
                    score is not lowest,
                    score.validation,
                )

            return min(some, key=rank)

        to_beat = current.validation - rounding if current and current in near else np.inf
        worthwhile = [each for each in near if each is current or each.validation < to_beat]
        return Advice(lowest, ceiling, simplest_of(near), current, simplest_of(worthwhile))

    @cached_property
    def _blind_error(self) -> float:
        """The error of a model with no features, beside which a tiny one is only rounding."""
        rows = self.design.observations
        return rows.mean_error(null_linear(rows))

    @cached_property
    def line(self) -> HeldOut | None:
        """The held-out predictions with the feature as a straight line, if there are any."""
        try:
            return held_out_predictions(self.model_with(Basis()), self.design, self.split)
        except InputError:
            return None

    @cached_property
    def _others(self) -> OtherTerms | None:
        return OtherTerms.of(self.model, self.design, self.column, self.split)

    def _rows(self, held_out: HeldOut) -> Mask:
        """Return the rows that a straight line can predict: the rest are beyond any form."""
        line = self.line
        return line.is_predicted if line and not line.separated_folds else held_out.is_held_out

    def _score(self, form: Basis) -> FormScore:
        score = FormScore(form)
        try:
            model = self.model_with(form)
            quick = self._others.validate(form) if self._others else None
            if not quick or self.design.observations.test:
                wide = model.design(self.design)
                score = replace(score, training=_training_error(model, wide))
                score = replace(score, test=self._test_error(model, wide))
            if quick:
                score, held_out = replace(score, training=quick[0]), quick[1]
            else:
                known = self.line if form == Basis() else None
                held_out = known or held_out_predictions(model, wide, self.split)
        except InputError as error:
            return replace(score, refusal=str(error))
        rows = self._rows(held_out)
        mean = held_out.error(rows)
        if not np.isfinite(mean):
            return replace(score, validation=mean)
        return replace(score, validation=mean, std_error=held_out.std_error(rows))

    def _test_error(self, model: Model, wide: Design) -> float:
        """Return NaN unless there is a test set, and this form can predict all of it."""
        test = self.design.observations.test
        score = model.estimate(wide).test_score if test else None
        return score.error if test and score and score.n_used == test.n_cases else np.nan


@dataclass(frozen=True, eq=False)
class FormSweep:
    """One basis at every size, as far as it can be fitted."""

    scores: tuple[FormScore, ...]

    @property
    def errors(self) -> pd.DataFrame:
        """Training, validation, std_error and, if there is any, test error, by size."""
        rows = {size_of(each.form): vars(each) for each in self.scores}
        table = pd.DataFrame.from_dict(rows, orient="index")
        table = table[["training", "validation", "std_error", "test"]]
        return table if table["test"].count() else table.drop(columns="test")


def sweep(judge: Judge, forms: Sequence[Basis], progress: Progress = quietly) -> FormSweep:
    scores = [FormScore(form) for form in forms]
    for at, form in enumerate(forms):
        scores[at] = judge.score(form)
        if scores[at].refusal:
            break
        progress((at + 1) / len(forms))
    return FormSweep(tuple(scores))


def plain_forms(judge: Judge) -> list[FormScore]:
    """Return the scores of the line, and of the log and the root if the values allow them."""
    values = judge.design.observations.inputs[judge.column]
    curves = [form for form in (Log(), SquareRoot()) if not form.unsuitable(values).any()]
    return [judge.score(form) for form in (Basis(), *curves)]


def each_basis(
    judge: Judge, progress: Progress = quietly, *, period: float | None = None
) -> list[FormScore]:
    """Return each basis's score at its advised size, or at its smallest if none can be judged.

    `period` replaces the usual length of the Fourier basis's cycle.
    """
    design, column = judge.design, judge.column
    chosen: list[FormScore] = []

    def report(share: float) -> None:
        progress((len(chosen) + share) / len(FLEXIBLE))

    for name in FLEXIBLE:
        form = usual_form(design, column, name)
        if period and isinstance(form, Fourier):
            form = replace(form, period=period)
        scores = sweep(judge, forms_like(design, column, form), report).scores
        advice = judge.advise(scores)
        chosen.append(advice.choice if advice else scores[0])
    return chosen


def _training_error(model: Model, wide: Design) -> float:
    """Return the mean error of the model's fit to all the rows."""
    if wide.family.is_least_squares and not model.penalty:  # the design's factor has it already
        return of_full_rank(wide).least_rss / wide.n_cases
    deviance = model.estimate(wide).summary.deviance / wide.observations.weight_unit
    return wide.family.error_per_loss * deviance / 2 / wide.n_cases
