"""What the report says. Every format is written from this one Document."""

import pandas as pd

from core import InputError
from core.diagnostics import is_discrete, variance_inflation
from core.explain import (
    equations,
    inflation_sentence,
    model_test_sentence,
    order_question,
    overall_sentence,
    parameter_lines,
    quantity_sentence,
    slope_sentences,
    term_sentences,
    unknown_meaning,
    unknown_sentences,
)
from core.export import (
    Bullets,
    Document,
    Equation,
    Gallery,
    Part,
    columns_used,
    data_notes,
    steps_behind,
    steps_taken,
    without_cells,
)
from core.laboratory import can_find_x
from core.models import Fit, solvers_for
from core.steps import written
from core.wording import counted, listing, number

from ...kit import coefficient_rows, headlines
from ...kit.figures import roc_figure
from ...state import Workbench, choices, derived, kept, settings, sources
from ..compare.lineup import line_up
from ..compare.models import kept_and_current
from ..fit.effects import (
    about_effects,
    chosen_held,
    chosen_panels,
    effect_figure,
    is_too_large_to_draw,
    whole_figure,
)
from ..fit.headline import spread_sentences
from ..fit.quantities import headline, quantity_rows, typed_quantities
from ..fit.tests import about_anova, anova_rows
from ..fit.unseen import about_the_test_set, score_rows
from ..logistic import classifier, many_classes
from ..predict import unknown
from ..residuals import panels
from ..residuals.closer import in_time
from ..residuals.plots import (
    TITLES,
    bins_setting,
    chosen_seed,
    has_histogram,
    histogram_of,
    plots_of,
)
from .pictures import HALF_PAGE_HEIGHT, picture_of


def usual_title(bench: Workbench) -> str:
    fit = bench.fit
    if bench.spec.curve:
        return f"A curve fitted to {fit.target.label}"
    return f"{fit.family.called.capitalize()} regression of {fit.target.label}"


def report(bench: Workbench, everything: bool) -> Document:
    """Return the report, which leads with the result and ends with what was done to the data.

    Short of `everything`, it quotes no cell of the file and no step that the models do not use.
    """
    fit, text = bench.fit, choices.get(settings.REPORT_TEXT)
    sections: dict[str, list[Part]] = {
        "": [line for line in text.splitlines() if line.strip()],
        "The result": [
            *_equations(fit),
            f"{overall_sentence(fit)} {model_test_sentence(fit)}".strip(),
            _model_pictures(bench),
        ],
        "Coefficients": [
            coefficient_rows(fit),
            *filter(None, [bench.groups_note]),
            *bench.caveats,
            *term_sentences(fit),
            *slope_sentences(fit),
        ],
        "How well it fits": _headlines(fit),
    }
    if (quantities := quantity_rows(fit)) is not None:
        found = (each for each in typed_quantities(fit) if not isinstance(each, str))
        said = [f"{headline(each)}. {quantity_sentence(each)}" for each in found]
        sections["Quantities"] = [Bullets(said), quantities]
    if choices.is_made(settings.READINGS) and can_find_x(fit):
        sections["The unknown"] = _unknown(bench)
    if fit.test_score:
        sections["On the test set"] = [score_rows(fit), about_the_test_set(bench)]
    if not (bench.spec.curve or fit.model.penalty) and fit.design.encoding.terms:
        sequential = choices.get(settings.SEQUENTIAL)
        sections["ANOVA"] = [anova_rows(fit, sequential), about_anova(fit, sequential)]
    columns = columns_used(fit)
    if kept.kept_models():
        lineup = line_up(bench.source, kept_and_current(bench))
        sections["Models compared"] = [lineup.table, *lineup.sentences, *lineup.notes]
        columns += [name for each in lineup.fits for name in columns_used(each)]
    if fit.family.is_multiclass:
        sections["Decisions"] = _calls(fit)
    elif fit.family.has_classes:
        sections["Decisions"] = _decisions(fit, choices.get(settings.THRESHOLD))
    bins = choices.get(bins_setting(fit)) if has_histogram(fit) else 0
    sections["Residuals"] = _residuals(fit, bins, chosen_seed(fit))
    sections["Data"] = [*_about_the_data(bench, everything)]
    if bench.source.prepared.plan.steps:
        sections["Steps"] = [*_steps(bench, None if everything else columns)]
    return Document(choices.get(settings.REPORT_TITLE).strip() or usual_title(bench), sections)


def _equations(fit: Fit) -> list[Part]:
    if not (curve := fit.design.spec.curve):
        sides = equations(fit, choices.get(settings.EQUATION_ERRORS))
        has_errors = any(each.error for addends in sides.values() for each in addends)
        said = [f"In brackets are the {fit.errors.title} standard errors."] if has_errors else []
        return [*(Equation(*each) for each in sides.items()), *said]
    meanings = "".join(
        f", where {name} is {column}" for name, column in curve.columns if name != column
    )
    return [f"{fit.target.label} = {written(curve.tree)}{meanings}.", Bullets(parameter_lines(fit))]


def _unknown(bench: Workbench) -> list[Part]:
    fit, level = bench.fit, choices.get(settings.LEVEL) / 100
    try:
        readings, found = unknown.unknown_of(bench, level)
    except InputError as error:
        return [str(error)]
    listed = listing((number(each, 9) for each in readings), most=20)
    return [
        f"Read off the fit, from {bench.spec.target} = {listed}.",
        unknown.in_words(fit, found, level),
        " ".join([unknown_meaning(len(readings), level), *unknown_sentences(fit, readings, found)]),
        Gallery([picture_of(unknown.unknown_figure(fit, found, level))]),
    ]


def _model_pictures(bench: Workbench) -> Gallery:
    """Return the whole model in one picture, or else a small picture for each chosen feature."""
    fit = bench.fit
    if not is_too_large_to_draw(fit):
        return Gallery([picture_of(whole_figure(bench, 360))])
    names, held = chosen_panels(fit), chosen_held(fit)
    caption = about_effects(fit, held)
    if len(names) < len(bench.spec.terms):
        caption += f" {len(names)} of the features are drawn."
    figures = {name: effect_figure(fit, name, held, HALF_PAGE_HEIGHT) for name in names}
    return Gallery([picture_of(figure, name) for name, figure in figures.items()], caption)


def _headlines(fit: Fit) -> list[Part]:
    """Return the headline figures, and how any that is cross-validated was found."""
    numbers, meanings = headlines(fit)
    validated = [label for label in numbers if label.startswith("Cross-validated")]
    table = pd.DataFrame({"Value": numbers}).rename_axis("Figure")
    return [table, *(f"{label}: {meanings[label]}" for label in validated), *spread_sentences(fit)]


def _decisions(fit: Fit, threshold: float) -> list[Part]:
    scores, classes = classifier.judged(fit), fit.target.classes
    assert classes is not None
    confusion = scores.training.confusion(threshold)
    tables = [classifier.confusion_rows(confusion, classes)]
    if scores.test:
        on_test = scores.test.confusion(threshold)
        tables.append(classifier.confusion_rows(on_test, classes, "Test set"))
    tables.append(classifier.rate_rows(scores, threshold))
    roc = roc_figure(scores.training, scores.held_out, confusion, HALF_PAGE_HEIGHT)
    decision = classifier.decision_sentence(confusion, classes[1], threshold)
    return [
        f"{decision} {classifier.held_out_note(scores)}",
        *map(pd.DataFrame, tables),
        Gallery([picture_of(roc, "ROC curve")]),
    ]


def _calls(fit: Fit) -> list[Part]:
    scores = many_classes.judged(fit)
    return [
        f"{many_classes.calls_sentence(scores)} {classifier.held_out_note(scores)}",
        *many_classes.confusion_tables(scores).values(),
    ]


@derived()
def _residuals(fit: Fit, bins: int, seed: int) -> list[Part]:
    verdicts, overall = panels.checks_of(fit)
    plots = {name: plot.figure for name, plot in plots_of(fit, seed).items()}
    if has_histogram(fit):
        plots = {"histogram": histogram_of(fit, None, bins, seed=seed), **plots}
    findings = [f"{v.check.topic}: {v.headline}. {v.explanation} {v.evidence}" for v in verdicts]
    if "leverage" in plots:
        findings.append(panels.influence_of(fit)[0])
        if not fit.design.spec.curve and len(factors := variance_inflation(fit.design)) > 1:
            findings.append(inflation_sentence(fit.design, factors))
    pictures = [picture_of(figure, TITLES[name]) for name, figure in plots.items()]
    if fit.inference.timeline and not fit.design.is_exact:
        pictures.append(picture_of(in_time(fit, seed).figure, "In time order"))
    drawn = f"The quantile residuals are drawn with seed {seed}." if is_discrete(fit) else ""
    return [overall, Bullets(findings), Gallery(pictures, drawn)]


def _steps(bench: Workbench, columns: list[str] | None) -> list[str]:
    """Return the steps behind these columns, the filters and the test set, or with None all."""
    shown = every = steps_taken(bench.source.prepared.plan)
    if columns is not None:
        rule = choices.get(settings.TEST_RULE).casefold()
        ruled = [each.action.name for each in every if each.action.name.casefold() in rule]
        shown = steps_behind(every, [*columns, *ruled])[0]
    lines = [f"{each.number}. {each.step.words_with(each.action)}" for each in shown]
    if unused := len(every) - len(shown):
        lines.append(f"Not listed: {counted(unused, 'step')} that the model does not use.")
    return lines


def _about_the_data(bench: Workbench, everything: bool) -> list[str]:
    fit, source = bench.fit, bench.source
    in_all = len(source.original.frame)  # with the excluded ones
    used, cases = fit.design.points.index.nunique(), fit.design.n_cases
    standing = f", standing for {cases:,}" if cases != used else ""
    said = f"{source.title}: {used:,} of {in_all:,} rows used{standing}."
    if source.example:
        said += f" {source.example.credit} Licence: {source.example.licence}."
    if bench.solver_failure:
        said += f" {bench.solver_failure} This is the exact fit."
    elif not (bench.penalty or bench.spec.curve):
        said += f" Solver: {solvers_for(fit.family)[bench.solver].title}."
    unanswered = [question.text for question in bench.table.questions if not question.columns]
    if not everything:
        unanswered = [*map(without_cells, unanswered)]
    unanswered.append(bench.counts_question)
    if bench.asks_about_order:
        unanswered.append(order_question(fit))
    columns = bench.file_columns
    changes = data_notes(
        source.original, source.before, source.table, sources.chosen_edits(), columns, everything
    )
    about_rows = [bench.unused_note, fit.design.lost, *changes]
    start = bench.start_note if everything else ""  # it names columns that are not used
    notes = [note for note in (*about_rows, start, *bench.fit_notes) if note not in bench.caveats]
    return [*dict.fromkeys(filter(None, [said, *unanswered, *notes]))]
