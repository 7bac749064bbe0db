"""The data and the model chosen in the sidebar, and what every page derives from them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import streamlit as st

from core import InputError
from core.design import (
    Design,
    ModelSpec,
    Observations,
    Penalty,
    columns_behind_bars,
    observe,
    of_full_rank,
    with_test_rows,
)
from core.explain import (
    FLATTERED,
    choice_sentence,
    errors_note,
    fit_notes,
    groups_note,
    loss_in_force,
    unheeded_groups,
    wandering_warning,
)
from core.families import PenaltyKind
from core.models import (
    ErrorChoice,
    Errors,
    Fit,
    Model,
    fit_at,
    missing_category,
    with_errors,
    with_structure,
)
from core.steps import Prepared
from core.structure import NO_TIME
from core.tables import Table, Tally, Truth, column_kind, sentences
from core.validation import choose_strength
from core.wording import counted

from . import choices, settings
from .memo import derived
from .model import Offer, classes_of
from .setting import Choices
from .sources import Source, chosen_edits

_MOST_NOTES = 2
notes_on = derived()(fit_notes)


@dataclass(frozen=True)
class Workbench:
    """The chosen data and model, with the designs and fits that pages show.

    Each property raises InputError if the choices allow no answer; the shell shows it.
    """

    source: Source
    chosen: ModelSpec | InputError  # or why the choices make none
    solver: str
    penalty_kind: PenaltyKind | None = None
    strength: float | None = None  # None leaves it to cross-validation
    has_zero_penalty: bool = False  # and so no `penalty_kind`
    start_note: str = ""
    errors: ErrorChoice = field(default_factory=ErrorChoice)
    has_course_errors: bool = False  # the textbook's, which the user did not ask for
    tally: Tally | None = None
    unused_note: str = ""  # on choices that play no part here
    is_selected: bool = False  # by a search
    barred: frozenset[str] = frozenset()  # the target, and the columns that would give it away
    carried: tuple[Design, tuple[float, ...]] | None = None  # coefficients in place of the fit's
    has_theta: bool = False  # that other pages use

    @property
    def table(self) -> Table:
        """The training rows, in which a target that a step filled is missing again."""
        if isinstance(self.chosen, InputError):
            return self.source.table
        return _table_of(self.source.prepared, self.chosen.target)

    @property
    def spec(self) -> ModelSpec:
        if isinstance(self.chosen, InputError):
            raise self.chosen
        return self.chosen

    @property
    def columns(self) -> list[str]:
        model = self.chosen
        if not isinstance(model, ModelSpec):
            return [*self.table.frame]
        columns = [name for name in model.columns if name != model.error_bars]
        with suppress(InputError):  # a formula that is wrong names none
            columns += (
                columns_behind_bars(self.table.frame, model.error_bars) if model.error_bars else []
            )
        return [*dict.fromkeys(columns)]

    @property
    def file_columns(self) -> list[str]:
        """The model's columns, and those that steps make them from."""
        return [*dict.fromkeys([*self.columns, *self.source.prepared.plan.behind(self.columns)[0]])]

    @property
    def truth(self) -> Truth | None:
        """The true means of made-up data, for as long as the model is of that data's own y."""
        truth, spec = self.table.truth, self.spec
        changed = {action.name for action in self.source.prepared.plan.actions}
        changed |= {name for _, name, _ in chosen_edits().cells if name != "y"}
        is_own = spec.target == "y" and spec.target_power == 1 and spec.positive in (None, "1")
        return truth if truth and is_own and not changed & {"y", *truth.columns} else None

    @property
    def asks_about_order(self) -> bool:
        """Whether to ask if the rows are in time order. An example says so itself."""
        is_open = self.errors.kind == "auto" or self.has_course_errors
        is_open = is_open and self.errors.time is None and not self.source.example
        return is_open and not self.groups

    @property
    def groups(self) -> tuple[str, ...]:
        """The columns that group the rows, whether or not the fit allows for them."""
        return self.wide_design.points.structure.groups or self.unheeded_groups

    @property
    def unheeded_groups(self) -> tuple[str, ...]:
        """The groups that automatic errors would find, if the textbook's are in their place."""
        return _unheeded_groups(self.wide_design, self.errors)

    @property
    def groups_note(self) -> str:
        return _groups_note(self.fit, self.unheeded_groups)

    @property
    def missing_category(self) -> str | None:
        """A column of a few levels to offer as a feature. An example or an exercise is as meant."""
        if self.source.example or self.has_course_errors or self.errors.cluster == NO_TIME:
            return None
        name = _missing_category(self.wide_design)
        if name is None or name in self.source.original.frame:
            return name
        is_category = column_kind(self.table.frame[name]) == "category"
        return name if is_category else None  # only the file's own codes can be read as categories

    @property
    def robust_errors(self) -> Errors | None:
        """The errors that the data calls for, if the fit has the textbook's in their place."""
        if self.errors.kind != "classical" or self.penalty_kind or self.carried:
            return None
        automatic = replace(self, errors=replace(self.errors, kind="auto"))
        found = automatic.with_errors(automatic.exact_fit).errors
        return None if found.is_textbook else found

    @property
    def counts_question(self) -> str:
        is_open = isinstance(self.chosen, ModelSpec) and not self.chosen.counts
        if not (self.tally and is_open):
            return ""
        return (
            "This looks like a table of frequencies. Does each row stand for as many as "
            f"{self.tally.column} says? Until then, each counts once."
        )

    @property
    def unweighted(self) -> "Workbench":
        """The same with no weights, for a page that cannot honour them. Its notes say so."""
        if not isinstance(self.chosen, ModelSpec) or self.chosen.weights is None:
            return self
        spec = self.chosen
        what = (
            f"error bars, {spec.weights}"
            if spec.has_error_bars
            else f"weights, {spec.weight_label}"
        )
        note = f"This page leaves out the {what}: rows count alike."
        return replace(self, chosen=spec.unweighted, unused_note=note)

    def awaits_answer(self, error: InputError) -> bool:
        """Whether a refusal is one of the questions, which are on the page already."""
        return any(str(error) == question.text for question in self.table.questions)

    def with_reading(self, notes: Iterable[str], most: int | None = _MOST_NOTES) -> list[str]:
        """Return the notes on lost rows and on how the columns were read, and then `notes`."""
        lost, read = self.wide_design.lost, [*sentences(self.table.said, self.file_columns)]
        if most and read[most:]:
            read[most:] = [
                f"The Data page has {counted(len(read) - most, 'more note')} on these columns."
            ]
        return list(
            dict.fromkeys(filter(None, [self.unused_note, lost, *read, self.start_note, *notes]))
        )

    @property
    def rows(self) -> Observations:
        """The model's rows, which are there even if it has no fit."""
        return _rows(self.table, self.spec, prepared=self.source.prepared)

    @property
    def wide_design(self) -> Design:
        """The design with every term, however many, as a penalty or a prior can take it."""
        return _with_structure(_wide_design(self.rows), self.errors)

    @property
    def design(self) -> Design:
        return _full_rank(self.wide_design)

    @property
    def exact_fit(self) -> Fit:
        """The fit with no penalty, and with the textbook's errors."""
        return _estimate(self.design, Model(self.spec))

    @property
    def penalty(self) -> Penalty | None:
        if self.penalty_kind is None:
            return None
        strength = self.strength or _choice(self.wide_design, self.penalty_kind).strength
        return Penalty(self.penalty_kind, strength)

    @property
    def model(self) -> Model:
        """All that the choices say, with λ settled, and with the exact solver if theirs fails."""
        solver = None if self.solver_failure else self._other_solver
        return Model(self.spec, self.penalty, solver, errors=self.errors)

    @property
    def fit(self) -> Fit:
        if self.carried:
            return _fit_at(*self.carried)
        model = replace(self.model, errors=ErrorChoice())
        return self.with_errors(
            _estimate(self.wide_design if model.penalty else self.design, model)
        )

    def with_errors(self, fit: Fit) -> Fit:
        return _with_errors(fit, self.errors)

    @property
    def _other_solver(self) -> str | None:
        return None if self.solver == self.spec.family.exact_solver else self.solver

    @property
    def notes(self) -> list[str]:
        """The notes under a page. Series that wander have a warning of their own."""
        warned = _errors_note(self.fit) if _wandering_warning(self.fit) else ""
        return self.with_reading(note for note in self.fit_notes if note != warned)

    @property
    def caveats(self) -> list[str]:
        """What belongs beside the p-values."""
        notes = [_errors_note(self.fit), FLATTERED if self.is_selected else ""]
        return [note for note in notes if note]

    @property
    def fit_notes(self) -> list[str]:
        notes = [*self.caveats, *notes_on(self.fit)]
        if self.carried:
            return notes
        if self.has_theta:
            notes.append(
                "This is the fit itself. The ⟦θ⟧ from Descent is on Predict and Residuals alone."
            )
        if (check := self.fit.solver_check) and check.solver.is_iterative:
            notes.append(
                "As a solver it takes the fastest rate. Descent goes slower, to be watched."
            )
        if self.penalty_kind:
            notes.append(loss_in_force(self.wide_design, self.penalty_kind))
        if self.has_zero_penalty:
            notes.append("With λ = 0 there is no penalty, so this is the plain fit.")
        if self.penalty_kind and self.errors.kind != "auto" and not self.has_course_errors:
            notes.append("The kind of errors that is chosen plays no part under a penalty.")
        if self.penalty_kind and not self.strength:
            notes.append(choice_sentence(_choice(self.wide_design, self.penalty_kind)))
        return notes

    @property
    def solver_failure(self) -> str | None:
        if self.penalty_kind or self.carried:
            return None
        design = self.exact_fit.design
        try:
            _estimate(design, Model(self.spec, solver=self._other_solver))
        except InputError as error:
            return str(error)
        return None


@derived(entries=48)
def _rows(table: Table, spec: ModelSpec, *, prepared: Prepared) -> Observations:
    rows = replace(observe(table.frame, spec), plan=prepared.plan)
    return with_test_rows(rows, prepared.test_of(spec.target))


@derived()
def _wide_design(rows: Observations) -> Design:
    return Model(rows.spec).design(rows)


_table_of = derived()(Prepared.table_of)
_with_structure = derived()(with_structure)
_unheeded_groups = derived()(unheeded_groups)
_groups_note = derived()(groups_note)
_missing_category = derived()(missing_category)
_full_rank = derived()(of_full_rank)
_errors_note = derived()(errors_note)
_wandering_warning = derived()(wandering_warning)
_choice = derived(doing="Choosing λ")(choose_strength)


@derived(entries=16)
def _estimate(design: Design, model: Model) -> Fit:
    """The first half of `Model.fit`, cached apart so that new errors run no solver again."""
    with st.spinner("Fitting…"):
        return model.estimate(design)


@derived()
def _with_errors(fit: Fit, choice: ErrorChoice) -> Fit:
    return with_errors(replace(fit, model=replace(fit.model, errors=choice)))


@derived()
def _fit_at(design: Design, working: tuple[float, ...]) -> Fit:
    return fit_at(Model(design.spec), design, working)


def offer_for(source: Source, made: Choices) -> Offer:
    offer = Offer(source.table, made, source.example, source.original, source.prepared.plan)
    if source.prepared.filled:  # a filled value is no class of the target either
        return replace(offer, table=_table_of(source.prepared, offer.target))
    return offer


def workbench_from(source: Source, made: Choices) -> Workbench:
    if source.prepared.failure:
        return Workbench(source, InputError(source.prepared.failure), "qr")
    offer = offer_for(source, made)
    try:
        model: ModelSpec | InputError = offer.spec
    except InputError as error:
        model = error
    errors, strength = offer.rows.errors, settings.LAMBDA.read(made)
    kinds = [kind for kind in offer.family.penalties if kind == offer.penalties.read(made)]
    return Workbench(
        source,
        model,
        solver=offer.family.exact_solver if kinds else offer.solvers.read(made),
        penalty_kind=kinds[0] if kinds and strength != 0 else None,
        strength=(strength or None) if kinds else None,
        has_zero_penalty=bool(kinds) and strength == 0,
        start_note=offer.start_note,
        errors=errors,
        has_course_errors=errors.kind == "classical" and settings.ERRORS.name not in made,
        tally=None if settings.COUNTS.name in made else offer.rows.tally,
        is_selected=settings.SELECTED.read(made),
        barred=frozenset(offer.barred),
        has_theta=settings.THETA.name in made,
    )


def pin_columns(bench: Workbench) -> None:
    """Make the starting model a choice, so that a change of the table's columns leaves it."""
    if isinstance(bench.chosen, ModelSpec):
        choices.pin(settings.TARGET, bench.chosen.target)
        choices.pin(settings.FEATURES, bench.chosen.features)


def pin_family(bench: Workbench) -> None:
    """Make the family a choice, since an edit can change the target's classes."""
    model = bench.chosen
    if isinstance(model, ModelSpec) and classes_of(bench.table, model.target):
        choices.pin(settings.FAMILY, model.family.name)
        if model.positive:
            choices.pin(settings.POSITIVE, model.positive)
