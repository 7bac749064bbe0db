"""The problem on the page and the runs made on it, each worked out once."""

from dataclasses import dataclass

import numpy as np

from core import InputError
from core.descent import Run, Start, Walk, descend, steps_to_keep
from core.design import CurveDesign, Design, refuse_constant_target
from core.explain import theta_symbol
from core.solvers import CurveProblem, ModelProblem, as_in_course, pose, pose_curve, pose_with_ridge

from ...state import derived

_NEAR = 40


@dataclass(frozen=True)
class Entrant:
    name: str
    run: Run


@dataclass(frozen=True)
class Race:
    """The runs on show. The first is the one that the controls describe, and often runs alone."""

    entrants: tuple[Entrant, ...]
    start: Start

    @property
    def run(self) -> Run:
        return self.entrants[0].run

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]


@derived()
def problem_of(design: Design, standardise: bool, convention: str, ridge: float) -> ModelProblem:
    if ridge:
        refuse_constant_target(design)
        return pose_with_ridge(design, ridge, convention)
    with np.errstate(all="ignore"):
        if isinstance(design, CurveDesign):
            problem: ModelProblem = pose_curve(design, standardise, convention)
        else:
            problem = pose(design, as_in_course(design, standardise), convention)
        curvatures = np.diag(problem.loss.bowl(problem.start))
    if not np.all((curvatures > 1e-140) & (curvatures < 1e140)):
        raise InputError(
            "In their own units these terms are too large or too small for descent to work with. "
            "Switch Standardise on."
        )
    return problem


def start_name(problem: ModelProblem) -> str:
    """Return what the usual start is called, as in “from zero”."""
    if isinstance(problem, CurveProblem):
        return "your starting values" if problem.has_own_start else "a rough guess"
    return f"the {problem.design.family.centre}" if problem.start.any() else "zero"


def symbol_of(problem: ModelProblem, term: int) -> str:
    """Return what stands for a coefficient in a formula. A curve's parameters have own names."""
    return problem.names[term] if problem.design.spec.curve else theta_symbol(problem.design, term)


def symbol_and_name(problem: ModelProblem, term: int, name: str) -> list[str]:
    """Return the coefficient's symbol and this name, or one of them if they are the same."""
    return [*dict.fromkeys([symbol_of(problem, term), name])]


def rescaled(problem: ModelProblem, standardise: bool) -> ModelProblem:
    """Return the same unpenalised loss, on raw or on standardised terms."""
    return problem_of(problem.design, standardise, problem.loss.convention, 0.0)


def walks_of(problem: ModelProblem, race: Race, near: int = 0) -> list[Walk]:
    """Return where each run went. A long one keeps some steps, and all those `near` one."""
    return _walks(problem, race, near)  # always with `near`, so that 0 and none share a result


@derived(entries=16)
def _walks(problem: ModelProblem, race: Race, near: int) -> list[Walk]:
    last = max(entrant.run.steps for entrant in race.entrants)
    kept = {*steps_to_keep(last), *range(near - _NEAR, near + _NEAR)}
    start = None if race.start is None else np.array(race.start)
    return [descend(problem, entrant.run, start, record=kept) for entrant in race.entrants]
