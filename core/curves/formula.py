"""A typed curve as plain data: which of its names are columns, and which are parameters."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..steps import Tree, parse
from ..wording import listing
from .calculus import CONSTANTS, RULES, names_in, worked_out


@dataclass(frozen=True)
class Parameter:
    """A name in a curve whose value is sought, unless it is fixed at its start."""

    name: str
    start: float | None = None
    lower: float = -math.inf
    upper: float = math.inf
    is_fixed: bool = False


@dataclass(frozen=True)
class CurveSpec:
    """A formula of columns and parameters. `values` are always those of the free parameters."""

    formula: str
    columns: tuple[tuple[str, str], ...]  # a name in the formula, and the column it stands for
    parameters: tuple[Parameter, ...]
    tree: Tree = field(compare=False, repr=False)

    @property
    def features(self) -> list[str]:
        return [*dict.fromkeys(column for _, column in self.columns)]

    @property
    def free(self) -> tuple[Parameter, ...]:
        return tuple(each for each in self.parameters if not each.is_fixed)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.free)

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        lower, upper = np.array([(each.lower, each.upper) for each in self.free], float).T
        return lower, upper

    def at(self, inputs: Mapping[str, Floats], values: Floats) -> Floats:
        """Return each row's height, or NaN. A stack of values gives a stack of such rows."""
        with np.errstate(all="ignore"):
            return np.asarray(worked_out(self.tree, self.known(inputs, values)).value)

    def slopes(self, inputs: Mapping[str, Floats], values: Floats) -> Floats:
        """Return the Jacobian: each row's slope along each parameter, in a last axis."""
        with np.errstate(all="ignore"):
            heights, slopes = worked_out(self.tree, self.known(inputs, values), self.names)
        return np.stack([np.broadcast_to(slopes[n], heights.shape) for n in self.names], axis=-1)

    def known(self, inputs: Mapping[str, Floats], values: Floats) -> dict[str, Floats]:
        """Return what each name in the formula stands for."""
        known = {each.name: np.array(each.start) for each in self.parameters if each.is_fixed}
        known |= {name: values[..., at, None] for at, name in enumerate(self.names)}
        return known | {name: inputs[column] for name, column in self.columns}


def read_curve(
    formula: str,
    columns: Collection[str],
    x: str | None = None,
    parameters: Collection[Parameter] = (),
) -> CurveSpec:
    """Return the curve. Where no column is called x, that name stands for the column `x`."""
    tree = parse(formula, columns)
    _refuse_unknown_functions(tree)
    meanings = ({} if x is None else {"x": x}) | {name: name for name in columns}
    names = [name for name in names_in(tree) if name not in CONSTANTS]
    used = tuple((name, meanings[name]) for name in names if name in meanings)
    if not used:
        raise InputError(f"The curve names no column. The columns are {listing(columns)}.")
    given = {each.name: each for each in parameters}
    found = tuple(given.get(name, Parameter(name)) for name in names if name not in meanings)
    return CurveSpec(formula, used, found, tree)


def _refuse_unknown_functions(tree: Tree) -> None:
    if tree.kind == "text" or (tree.kind == "call" and (tree.text, len(tree.parts)) not in RULES):
        raise InputError(f"A curve cannot use {tree.text}.")
    for part in tree.parts:
        _refuse_unknown_functions(part)
