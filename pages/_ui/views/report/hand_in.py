"""The result's words and tables, as every document has them."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from core.explain import (
    addends,
    model_test_sentence,
    order_question,
    overall_sentence,
    slope_sentences,
    term_sentences,
)
from core.export import (
    Document,
    Equation,
    columns_used,
    data_notes,
    latex_file,
    steps_behind,
    steps_taken,
    without_cells,
    word_file,
)
from core.models import all_solvers
from core.wording import counted

from ...browser import download_button
from ...kit import coefficient_rows, headlines
from ...state import Workbench, choices, kept, settings, sources
from ...state.course import spelt
from ..compare.lineup import line_up
from ..compare.models import kept_and_current
from ..fit.tests import about_anova, anova_rows
from ..fit.unseen import about_the_test_set, score_rows

RESULT = "The result"


def usual_title(bench: Workbench) -> str:
    fit = bench.fit
    return f"{fit.family.name.capitalize()} regression of {fit.target.label}"


def hand_in(bench: Workbench, everything: bool) -> Document:
    """It leads with the result, and ends with the data and what was done to it.

    Short of `everything`, it quotes no cell of the file and no step that the models do not use.
    """
    fit, text = bench.fit, choices.get(settings.REPORT_TEXT)
    numbers, meanings = headlines(fit)
    figures = pd.DataFrame({"Value": numbers}).rename_axis("Figure")
    left = fit.target.linear_label
    sections: dict[str, list] = {
        "": [line for line in text.splitlines() if line.strip()],
        RESULT: [
            Equation(left, addends(fit)),
            f"{overall_sentence(fit)} {model_test_sentence(fit)}".strip(),
        ],
        "Coefficients": [
            coefficient_rows(fit),
            *bench.caveats,
            *term_sentences(fit),
            *slope_sentences(fit),
        ],
        "How well it fits": [figures, f"Cross-validated R²: {meanings['Cross-validated R²']}"],
    }
    if fit.test_score:
        sections["On the test set"] = [score_rows(fit), about_the_test_set(bench)]
    if fit.design.encoding.terms and not fit.model.penalty:
        sequential = choices.get(settings.SEQUENTIAL)
        sections["ANOVA"] = [anova_rows(fit, sequential), about_anova(fit, sequential)]
    columns = columns_used(fit)
    if kept.kept_models():
        lineup = line_up(bench.source, kept_and_current(bench))
        sections["Models compared"] = [lineup.table, *lineup.sentences, *lineup.notes]
        columns += [name for each in lineup.fits for name in columns_used(each)]
    sections["Data"] = _about_the_data(bench, everything)
    if bench.source.prepared.plan.steps:
        sections["Steps"] = _steps(bench, None if everything else columns)
    return Document(choices.get(settings.REPORT_TITLE).strip() or usual_title(bench), sections)


def document_buttons(document: Callable[[], Document], name: str) -> None:
    def written(write: Callable[[Document], bytes]) -> bytes:
        return write(document().reworded(spelt))

    for label, write, suffix in (("Word", word_file, "docx"), ("LaTeX", latex_file, "tex")):
        download_button(label, partial(written, write), f"{name}.{suffix}", width=118)


def _steps(bench: Workbench, columns: list[str] | None) -> list[str]:
    """Those behind these columns, the filters and the test set's rule; with no columns, all."""
    shown = every = steps_taken(bench.source.prepared.plan)
    if columns is not None:
        rule = choices.get(settings.TEST_RULE).casefold()
        ruled = [each.action.name for each in every if each.action.name.casefold() in rule]
        shown = steps_behind(every, [*columns, *ruled])[0]
    lines = [f"{each.number}. {each.step.words}" for each in shown]
    if unused := len(every) - len(shown):
        lines.append(f"Not listed: {counted(unused, 'step')} that the model does not use.")
    return lines


def _about_the_data(bench: Workbench, everything: bool) -> list[str]:
    fit, source = bench.fit, bench.source
    in_all = len(source.original.frame)  # with the excluded ones
    used, cases = fit.design.points.index.nunique(), fit.design.n_cases
    standing = f", standing for {cases:,}" * (cases != used)
    said = f"{source.title}: {used:,} of {in_all:,} rows used{standing}."
    if source.example:
        said += f" {source.example.credit} Licence: {source.example.licence}."
    if bench.solver_failure:
        said += f" {bench.solver_failure} This is the exact fit."
    elif not bench.penalty:
        said += f" Solver: {all_solvers()[bench.solver].title}."
    unanswered = [question.text for question in bench.table.questions if not question.columns]
    if not everything:
        unanswered = [*map(without_cells, unanswered)]
    unanswered += [bench.counts_question, order_question(fit) * bench.asks_about_order]
    columns = bench.file_columns
    changes = data_notes(
        source.original, source.before, source.table, sources.chosen_edits(), columns, everything
    )
    about_rows = [bench.weights_note, fit.design.lost, *changes]
    start = bench.start_note if everything else ""  # it names columns that are not used
    notes = [note for note in (*about_rows, start, *bench.fit_notes) if note not in bench.caveats]
    return [*dict.fromkeys(filter(None, [said, *unanswered, *notes]))]
