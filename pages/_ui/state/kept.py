"""Models kept under a name. Each is the choices that make it, so it follows the data."""

import json
from dataclasses import dataclass, field, replace

from core import InputError
from core.courses import COURSES
from core.curves import CurveSpec
from core.design import Basis, ModelSpec, form_code
from core.explain import form_name
from core.models import NO_TIME
from core.steps import Prepared
from core.tables import as_groups, digest_of
from core.wording import counted, listing, number

from . import choices, settings
from .memo import derived
from .model.curve import choices_of
from .setting import Choices, as_text
from .sources import Source
from .workbench import Workbench, offer_for, workbench_from

MOST_KEPT = 10
_UNLESS_SAID = {"curve": [""], "error_bars": [NO_TIME]}  # whatever the data would bring
_BESIDE_THE_SPEC = ("penalty", "lambda", "errors", "cluster", "time", "lags", "selected")


@dataclass(frozen=True)
class Kept:
    name: str
    model: Choices = field(default_factory=dict)
    group: tuple[str, str] | None = None  # a column and its level, if it is of those rows alone

    @property
    def code(self) -> str:
        parts = [self.name, self.model, self.group] if self.group else [self.name, self.model]
        return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))

    def is_like(self, other: "Kept") -> bool:
        return (self.model, self.group) == (other.model, other.group)

    def bench(self, source: Source) -> Workbench:
        """Return this model on that data. If it cannot be the same model there, raise."""
        names = [each for name in settings.COLUMN_CHOICES for each in self.model.get(name, [])]
        names += self.group[:1] if self.group else []
        if gone := [n for n in names if n not in source.table.frame and not n.startswith("(")]:
            raise InputError(f"The data has no column {listing(gone, 'or')}.")
        if self.group:
            source = replace(source, prepared=_group_of(source.prepared, *self.group))
        # The course in force decides its errors, unless it has its own, as it does in the sidebar.
        course = {settings.COURSE.name: [settings.COURSE.read(choices.current())]}
        found = workbench_from(source, {**course, **_UNLESS_SAID, **self.model})
        kind = [found.spec.family.name], [found.spec.positive]
        if kind != (self.model.get("family", kind[0]), self.model.get("positive", kind[1])):
            raise InputError(
                f"These rows do not have the classes of {found.spec.target} that it models."
            )
        return found


def kept_models() -> list[Kept]:
    return [Kept(*each) for each in choices.get(settings.KEPT)[:MOST_KEPT]]


def store(models: list[Kept]) -> None:
    choices.put(settings.KEPT, [each.code for each in models] or None)


def keep(model: Kept) -> None:
    held = kept_models()
    if len(held) >= MOST_KEPT:
        choices.warn(f"{MOST_KEPT} models are kept already. Remove one on Compare first.")
    elif not any(map(model.is_like, held)):
        store([*held, replace(model, name=free_name(model.name, held))])


def free_name(name: str, others: list[Kept]) -> str:
    taken, names = {each.name for each in others}, (f"{name} ({n})" for n in range(2, 99))
    return next(each for each in (name, *names) if each not in taken)


def snapshot(bench: Workbench, spec: ModelSpec | None = None, name: str = "") -> Kept:
    """Return the sidebar's model to keep, or another spec with its penalty and errors."""
    spec, made = spec or bench.spec, choices.current()
    model = {each: [*made[each]] for each in _BESIDE_THE_SPEC if each in made}
    weights = None if spec.has_error_bars else spec.weights
    own = {
        "target": spec.target,
        "family": spec.family.name,
        "positive": spec.positive,
        "exposure": spec.exposure or (NO_TIME if spec.family.takes_exposure else None),
        "trials": spec.trials,
        "cross": spec.cross_terms or None,
        "log_target": spec.response.is_logged or None,
        "target_power": None if spec.target_power in (0, 1) else spec.target_power,
        "intercept": None if spec.intercept else False,
        "weights": weights,
        "weight_power": spec.weight_power if weights else None,
        "error_bars": spec.error_bars,
        "counts": spec.counts or (NO_TIME if bench.tally or "counts" in made else None),
    }
    if bench.penalty_kind:  # its λ must go on meaning the same
        own["course"] = settings.COURSE.read(made)
        own |= {
            each.name: getattr(spec.convention, name) for name, each in settings.CONVENTION.items()
        }
    for term in spec.terms:
        is_ready = bench.source.example and term.column in bench.source.example.forms
        own[f"form.{term.column}"] = (
            form_code(term.form) if term.form != Basis() or is_ready else None
        )
    model |= {each: [as_text(value)] for each, value in own.items() if value is not None}
    model |= choices_of(spec.curve) if spec.curve else {"features": spec.features}
    if spec.interactions:
        model["interactions"] = [json.dumps(pair, ensure_ascii=False) for pair in spec.interactions]
    if spec != bench.spec:
        model.pop("selected", None)
    return Kept(name or _described(spec, bench), model)


def bring_back(model: Kept, source: Source) -> None:
    made = choices.current()
    if (its := model.model.get("course")) and its != [settings.COURSE.read(made)]:
        choices.warn("The course is now the one that this model’s λ was chosen under.")
    choices.discard([name for name in made if name.split(".")[0] in settings.MODEL_CHOICES])
    choices.forget(settings.START)
    choices.update(model.model)
    offer = offer_for(source, choices.current())
    for setting in (offer.curve.setting, offer.error_bars):
        if setting.name not in model.model and [setting.default] != _UNLESS_SAID[setting.name]:
            choices.update({setting.name: _UNLESS_SAID[setting.name]})
    choices.name_action(f"bringing back {model.name}")


def _curve_name(curve: CurveSpec) -> str:
    fixed = (
        f"{each.name} = {number(each.start or 0)}" for each in curve.parameters if each.is_fixed
    )
    return ", ".join([curve.formula[:45], *fixed])


def _described(spec: ModelSpec, bench: Workbench) -> str:
    terms = [
        t.column if t.form == Basis() else f"{t.column} ({form_name(t.form)})" for t in spec.terms
    ]
    terms += [" × ".join(pair) for pair in spec.interactions]
    name = " + ".join(terms) or "The mean alone"
    if len(name) > 45:
        curved = sum(term.form != Basis() for term in spec.terms)
        name = counted(len(spec.terms), "feature")
        if curved:
            name += f", {curved} curved"
        if spec.interactions:
            name += ", interacting"
    name = _curve_name(spec.curve) if spec.curve else name
    penalty = f"{bench.penalty_kind} {number(bench.strength, 3) if bench.strength else ''}"
    if (course := settings.COURSE.read(choices.current())) != settings.COURSE.default:
        penalty = f"{penalty.strip()} as in {COURSES[course].title}"
    is_usual = spec.family.is_least_squares or spec.family.has_classes
    extras = {
        spec.family.title or spec.family.name: not is_usual,
        f"per {spec.exposure}": spec.exposure,
        f"{spec.response.change} target": spec.response.is_transformed,
        "no intercept": not spec.intercept,
        "cross terms": spec.cross_terms,
        f"weighted by {spec.weight_label}": spec.weights and not spec.has_error_bars,
        "error bars": spec.has_error_bars and not spec.curve,
        penalty.strip(): bench.penalty_kind,
    }
    return ", ".join([name, *(words for words, holds in extras.items() if holds)])


@derived(entries=MOST_KEPT + 2)
def _group_of(prepared: Prepared, column: str, level: str) -> Prepared:
    table, test = prepared.table, prepared.test
    if (rows := table.frame[as_groups(table.frame[column]) == level]).empty:
        raise InputError(f"In the rows that the steps keep, {column} is never {level}.")
    part = replace(table, frame=rows, digest=digest_of(table.digest.encode(), (column, level)))
    return replace(
        prepared, table=part, test=None if test is None else test[as_groups(test[column]) == level]
    )
