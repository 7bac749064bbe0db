"""A typed curve as plain data: which of its names are columns, and which are parameters."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..steps import Tree, fault, parse, written
from ..wording import listing
from .calculus import CONSTANTS, OTHER_NAMES, RULES, names_in, worked_out

MOST_PARAMETERS = 20


@dataclass(frozen=True)
class Parameter:
    """A name in a curve whose value is sought, unless it is fixed at its start."""

    name: str
    start: float | None = None
    lower: float = -math.inf
    upper: float = math.inf
    is_fixed: bool = False

    def __post_init__(self) -> None:
        if not self.lower < self.upper:
            raise InputError(f"The lower bound of {self.name} must be below its upper bound.")
        if not (math.isfinite(self.start) if self.start is not None else not self.is_fixed):
            raise InputError(f"{self.name} needs a finite number to start from or be fixed at.")


def parameters_from(
    starts: Mapping[str, float],
    bounds: Mapping[str, tuple[float | None, float | None]],
    fixed: Mapping[str, float],
) -> list[Parameter]:
    """Return a Parameter for each name that is started, bounded or fixed. None is no bound."""
    found = []
    for name in {**starts, **bounds, **fixed}:
        lower, upper = bounds.get(name, (None, None))
        limits = (-math.inf if lower is None else lower, math.inf if upper is None else upper)
        found.append(Parameter(name, fixed.get(name, starts.get(name)), *limits, name in fixed))
    return found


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

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite(self.bounds).any())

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
    target: str = "y",
) -> CurveSpec:
    """Return the curve. Where no column is called x, that name stands for the column `x`."""
    tree = smooth_formula(formula, _right_side(formula, columns, target))
    meanings = ({} if x is None else {"x": x}) | {name: name for name in columns}
    names = [name for name in names_in(tree) if name in meanings or name not in CONSTANTS]
    used = tuple((name, meanings[name]) for name in names if name in meanings)
    _check_columns(names, [column for _, column in used], columns, target)
    given = {each.name: each for each in parameters}
    found = tuple(given.get(name, Parameter(name)) for name in names if name not in meanings)
    if all(each.is_fixed for each in found):
        raise InputError("The curve has no free parameter, so there is nothing to fit.")
    if len(found) > MOST_PARAMETERS:
        raise InputError(f"A curve has at most {MOST_PARAMETERS} parameters, not {len(found)}.")
    return CurveSpec(formula, used, found, tree)


def _right_side(formula: str, columns: Collection[str], target: str) -> Tree:
    """Return the tree of the formula, without any “y =” or “f(x) =” before it."""
    tree = parse(formula.replace("~", "=") if "`" not in formula else formula, columns)
    if (tree.kind, tree.text) != ("call", "=="):
        return tree
    left, right = tree.parts
    if (left.text, len(left.parts)) in RULES or (left.text in columns and left.text != target):
        raise InputError(
            f"The left side is {written(left)}, but the target is {target}. "
            "Choose the target first, and type only the right side."
        )
    return right


def smooth_formula(formula: str, tree: Tree) -> Tree:
    """Return the tree with each function under its usual name, or refuse one that has no slope."""
    if tree.kind == "text":
        raise fault(
            formula, tree.at, "Text has no place here. A name with spaces takes `backticks`."
        )
    if tree.kind != "call":
        return tree
    name = OTHER_NAMES.get(tree.text, tree.text)
    if (name, len(tree.parts)) not in RULES:
        known = listing([each for each, _ in RULES if each.isalnum()], most=len(RULES))
        advice = "To multiply, write * before the bracket. " if name.isalnum() else ""
        raise fault(formula, tree.at, f"This cannot be used. {advice}The functions are {known}.")
    return replace(tree, text=name, parts=tuple(smooth_formula(formula, p) for p in tree.parts))


def _check_columns(
    names: list[str], used: list[str], columns: Collection[str], target: str
) -> None:
    if target in used:
        raise InputError(
            f"{target} is the target, so the curve cannot use it. "
            "If it is meant as a parameter, give that another name."
        )
    if not used:
        others = [name for name in columns if name != target]
        alike = [name for name in others if name.casefold() in map(str.casefold, names)]
        advice = (
            f"Capitals matter: write {alike[0]}." if alike else f"It can use {listing(others)}."
        )
        raise InputError(f"The curve names no column. {advice}")
