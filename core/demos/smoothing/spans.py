"""Choosing how wide a local regression's windows are, by how well it predicts unseen rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design import Design
from ...errors import InputError
from ...progress import Progress, quietly
from ...validation import NEVER, HeldOut, Split, deal_for_refits, which_folds_teach
from .local import Smoother

_PERCENTAGES = (1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 80, 90, 100)
_FEWEST_IN_A_WINDOW = 4


@dataclass(frozen=True, eq=False)
class SpanSweep:
    """`errors` has training, validation and std_error, and any test error, by percentage."""

    errors: pd.DataFrame
    method: str  # as it reads after "by"

    @property
    def lowest(self) -> int:
        return int(self.errors["validation"][::-1].idxmin())

    @property
    def advised(self) -> int:
        """The widest, and so the smoothest, that is within one standard error of the lowest."""
        ceiling = self.errors.loc[self.lowest, ["validation", "std_error"]].sum()
        return int(self.errors.index[self.errors["validation"] <= ceiling].max())


def sweep_spans(
    design: Design, column: str, split: Split, progress: Progress = quietly
) -> SpanSweep:
    rows = design.observations
    offered = [each for each in _PERCENTAGES if each * rows.n_cases >= 100 * _FEWEST_IN_A_WINDOW]
    if not offered:
        raise InputError(f"Local regression needs at least {_FEWEST_IN_A_WINDOW} rows.")
    spans, smoother = np.array(offered) / 100, Smoother.of(rows, column)
    held_out = _held_out(design, column, split, spans, progress)
    scores = [(each.error(), each.std_error(each.is_predicted)) for each in held_out]
    table = pd.DataFrame(scores, offered, ["validation", "std_error"])
    for name, some in {"training": rows, "test": rows.test}.items():
        if some:
            heights = smoother.heights(some.inputs[column], spans)
            table[name] = [some.mean_error(some.with_offset(each)) for each in heights]
    return SpanSweep(table, split.name(design))


def _held_out(
    design: Design, column: str, split: Split, spans: Floats, progress: Progress
) -> list[HeldOut]:
    units = split.units(design.observations)
    design, assigned = deal_for_refits(design, split)
    rows, n_folds = design.observations, int(assigned.max()) + 1
    heights, learns_from = np.full((len(spans), len(rows)), np.nan), which_folds_teach(design)
    for fold in range(n_folds):
        progress(fold / n_folds)
        held, known = assigned == fold, learns_from(assigned, fold)
        smoother = Smoother.of(rows.take(known), column)
        heights[:, held] = smoother.heights(rows.inputs[column][held], spans)
    return [HeldOut(rows, rows.with_offset(each), assigned != NEVER, 0, units) for each in heights]
