"""The data and the model chosen in the sidebar, and what every page derives from them."""

from dataclasses import dataclass

import streamlit as st

from core import InputError, Table
from core.design import Design, ModelSpec, Penalty, encode_design, observe, of_full_rank
from core.fit import fit_least_squares
from core.logistic import fit_likelihood
from core.model import Fit

from .memo import derived
from .sources import Source

EXACT_SOLVERS = {"linear": "qr", "logistic": "newton"}


@dataclass(frozen=True)
class Workbench:
    """Each property raises InputError if the choices allow no answer; the shell shows it."""

    source: Source
    model: ModelSpec | InputError
    solver: str
    penalty: Penalty | None

    @property
    def table(self) -> Table:
        return self.source.table

    @property
    def spec(self) -> ModelSpec:
        if isinstance(self.model, InputError):
            raise self.model
        return self.model

    @property
    def wide_design(self) -> Design:
        """With every term, however many: for a penalty or a prior."""
        return _wide_design(self.table, self.spec)

    @property
    def design(self) -> Design:
        return _full_rank(self.wide_design)

    @property
    def exact_fit(self) -> Fit:
        return _fit(self.design, EXACT_SOLVERS[self.spec.family])

    @property
    def fit(self) -> Fit:
        """By the chosen solver, or the exact fit if that solver fell short."""
        return self.exact_fit if self.solver_failure else _fit(self.design, self.solver)

    @property
    def solver_failure(self) -> str | None:
        design = self.exact_fit.design
        try:
            _fit(design, self.solver)
        except InputError as error:
            return str(error)
        return None


@derived(entries=16)
def _wide_design(table: Table, spec: ModelSpec) -> Design:
    return encode_design(observe(table.frame, spec))


_full_rank = derived()(of_full_rank)


@derived(entries=10)
def _fit(design: Design, solver: str) -> Fit:
    with st.spinner("Fitting…"):
        fit_model = fit_least_squares if design.spec.family == "linear" else fit_likelihood
        return fit_model(design, solver)
