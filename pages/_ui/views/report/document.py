"""The report: one HTML file that needs no network and prints well."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from html import escape
from pathlib import Path

import pandas as pd
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from core.diagnostics import variance_inflation
from core.explain import inflation_sentence, order_question, overall_sentence, term_sentences
from core.models import Fit, all_solvers

from ...kit import coefficient_rows, equation_html, headlines, html_table
from ...kit.figures import Figure, roc_figure
from ...state import Workbench, choices, derived, settings
from ..fit.unseen import about_the_test_set, picture, score_rows
from ..logistic import classifier
from ..residuals import panels
from ..residuals.closer import in_time
from ..residuals.plots import TITLES, bins_setting, has_histogram, histogram_of, plots_of

_STYLE = Path(__file__).with_name("report.css")
_WIDTH = 680  # pixels that fit A4 and Letter within their margins
_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)

# A block is finished HTML, or a titled figure.
Block = str | tuple[str, Figure]


@dataclass(frozen=True)
class Report:
    title: str
    sections: dict[str, list[Block]]


def gather(bench: Workbench) -> Report:
    fit, example = bench.fit, bench.source.example
    solver = (
        ""
        if bench.penalty or bench.solver_failure
        else f" Solver: {all_solvers()[bench.solver].title}."
    )
    in_all = len(bench.source.original.frame)  # with the excluded ones
    data = f"{bench.source.title}: {fit.design.n_rows:,} of {in_all:,} rows used."
    credit = f" {example.credit} Licence: {example.licence}." if example else ""
    failure = [f"{bench.solver_failure} This is the exact fit."] if bench.solver_failure else []
    unanswered = [question.text for question in bench.table.questions if not question.columns]
    unanswered += filter(None, [bench.counts_question])
    if bench.asks_about_order:
        unanswered += filter(None, [order_question(fit)])
    notes = [*unanswered, *bench.with_reading(bench.fit_notes, most=None)]
    steps = bench.source.prepared.plan.steps
    sections: dict[str, list[Block]] = {
        "Data": [_paragraph(data + credit + solver), _list([*notes, *failure])],
        **({"Steps": [_list((step.words for step in steps), "ol")]} if steps else {}),
        **_results(fit, picture(bench, 360)),
    }
    if fit.test_score:
        sections["On the test set"] = [
            html_table(score_rows(fit)),
            _paragraph(about_the_test_set(bench), "aside"),
        ]
    if fit.design.observations.classes:
        sections["Decisions"] = _decisions(fit, choices.get(settings.THRESHOLD))
    sections["Residuals"] = _residuals(fit, has_histogram(fit) and choices.get(bins_setting(fit)))
    kind = f"{fit.family.name.capitalize()} regression"
    return Report(f"{kind} of {fit.design.observations.target_label}", sections)


def report_html(report: Report) -> bytes:
    body = "".join(
        f"<section><h2>{heading}</h2>{''.join(map(_block, blocks))}</section>"
        for heading, blocks in report.sections.items()
    )
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        f"<title>{escape(report.title)}</title><style>{_STYLE.read_text('utf-8')}</style>"
        f"<script>{get_plotlyjs()}</script></head><body><h1>{escape(report.title)}</h1>"
        f'<p class="aside">Made with Slopewise on {date.today()}.</p>{body}</body></html>'
    ).encode()


@derived()
def _results(fit: Fit, figure: Figure) -> dict[str, list[Block]]:
    numbers, meanings = headlines(fit)
    return {
        "The fit": [
            f'<p class="equation">{equation_html(fit)}</p>',
            ("", figure),
            _paragraph(overall_sentence(fit)),
            html_table(pd.DataFrame([numbers])),
            _paragraph(f"Cross-validated R²: {meanings['Cross-validated R²']}", "aside"),
        ],
        "Coefficients": [html_table(coefficient_rows(fit)), _list(term_sentences(fit))],
    }


def _decisions(fit: Fit, threshold: float) -> list[Block]:
    scores, classes = classifier.judged(fit), fit.design.observations.classes
    assert classes is not None
    confusion = scores.training.confusion(threshold)
    return [
        _paragraph(
            f"{classifier.decision_sentence(confusion, classes[1], threshold)} {scores.note}"
        ),
        classifier.confusion_tables(scores, threshold, classes),
        html_table(classifier.rate_rows(scores, threshold)),
        ("ROC curve", roc_figure(scores.training, scores.held_out, confusion, 300)),
    ]


@derived()
def _residuals(fit: Fit, bins: int) -> list[Block]:
    verdicts, overall = panels.checks_of(fit)
    plots = {name: plot.figure for name, plot in plots_of(fit).items()}
    if has_histogram(fit):
        plots = {"histogram": histogram_of(fit, None, bins), **plots}
    findings = [f"{v.check.topic}: {v.headline}. {v.explanation} {v.evidence}" for v in verdicts]
    if "leverage" in plots:
        findings.append(panels.influence_of(fit)[0])
        if len(factors := variance_inflation(fit.design)) > 1:
            findings.append(inflation_sentence(fit.design, factors))
    pictures = [(TITLES[name], figure) for name, figure in plots.items()]
    if fit.timeline and not fit.design.is_exact:
        pictures.append(("In time order", in_time(fit).figure))
    return [_paragraph(overall), _list(findings), *pictures]


def _block(block: Block) -> str:
    """An untitled figure takes the full width, and a titled one half."""
    if isinstance(block, str):
        return block
    title, figure = block
    figure = figure.copy().update_layout(width=_WIDTH // 2 if title else _WIDTH)
    if title:
        figure.update_layout(height=270, legend_font_size=11)
    config = {"responsive": False, "displayModeBar": False}
    plot = to_html(figure.plain(), config, include_plotlyjs=False, full_html=False, validate=False)
    sampled = _paragraph(figure.note, "aside") if figure.note else ""
    width = f'style="width: {figure.layout["width"]}px"'
    return f"<figure {width}><figcaption>{title}</figcaption>{plot}{sampled}</figure>"


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def _list(lines: Iterable[str], tag: str = "ul") -> str:
    return f"<{tag}>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</{tag}>"
