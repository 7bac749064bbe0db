"""The report: one HTML file that needs no network and prints well."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from html import escape
from itertools import starmap
from pathlib import Path

import pandas as pd
from plotly.io import to_html
from plotly.offline import get_plotlyjs

from core.diagnostics import variance_inflation
from core.explain import inflation_sentence
from core.export import Document, Equation
from core.models import Fit

from ...browser import encoded
from ...kit import equation_html, html_table
from ...kit.figures import Figure, roc_figure
from ...state import Workbench, choices, derived, settings
from ...state.course import spelt
from ..fit.effects import (
    about_effects,
    chosen_held,
    chosen_panels,
    effect_figure,
    is_too_large_to_draw,
)
from ..fit.unseen import picture
from ..logistic import classifier
from ..residuals import panels
from ..residuals.closer import in_time
from ..residuals.plots import TITLES, bins_setting, has_histogram, histogram_of, plots_of
from .hand_in import RESULT, hand_in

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


def gather(bench: Workbench, everything: bool) -> Report:
    """The document to hand in, with pictures, decisions and residuals."""
    fit, document = bench.fit, hand_in(bench, everything)
    sections = plain_report(document).sections
    closing = {name: sections.pop(name) for name in ("Data", "Steps") if name in sections}
    if is_too_large_to_draw(fit):
        names, held = chosen_panels(fit), chosen_held(fit)
        some = f" {len(names)} of the features are drawn." * (len(names) < len(bench.spec.terms))
        sections[RESULT] += [(name, effect_figure(fit, name, held, 270)) for name in names]
        sections[RESULT].append(_paragraph(about_effects(fit, held) + some, "aside"))
    else:
        sections[RESULT].append(("", picture(bench, 360)))
    if fit.target.classes:
        sections["Decisions"] = _decisions(fit, choices.get(settings.THRESHOLD))
    sections["Residuals"] = _residuals(fit, has_histogram(fit) and choices.get(bins_setting(fit)))
    return Report(document.title, sections | closing)


def plain_report(document: Document) -> Report:
    sections = document.sections.items()
    return Report(document.title, {name: [*map(_as_html, parts)] for name, parts in sections})


def report_html(report: Report) -> bytes:
    body = spelt("".join(starmap(_section, report.sections.items())))
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        f"<title>{escape(report.title)}</title><style>{_STYLE.read_text('utf-8')}</style>"
        f"<script>{get_plotlyjs()}</script></head><body><h1>{escape(report.title)}</h1>"
        f'<p class="aside">Made with Slopewise on {date.today()}.</p>{body}</body></html>'
    ).encode()


def _as_html(part: str | Equation | pd.DataFrame) -> Block:
    if isinstance(part, Equation):
        return f'<p class="equation">{equation_html(part)}</p>'
    return _paragraph(part) if isinstance(part, str) else html_table(part)


def _decisions(fit: Fit, threshold: float) -> list[Block]:
    scores, classes = classifier.judged(fit), fit.target.classes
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
    if fit.inference.timeline and not fit.design.is_exact:
        pictures.append(("In time order", in_time(fit).figure))
    return [_paragraph(overall), _list(findings), *pictures]


def _section(heading: str, blocks: list[Block]) -> str:
    title = f"<h2>{heading}</h2>" * bool(heading)
    return f"<section>{title}{''.join(map(_block, blocks))}</section>"


def _block(block: Block) -> str:
    """An untitled figure takes the full width, and a titled one half."""
    if isinstance(block, str):
        return block
    title, figure = block
    figure = figure.copy().update_layout(width=_WIDTH // 2 if title else _WIDTH)
    if title:
        figure.update_layout(height=270, legend_font_size=11)
    config = {"responsive": False, "displayModeBar": False}
    plot = to_html(
        json.loads(encoded(figure.plain())),
        config,
        include_plotlyjs=False,
        full_html=False,
        validate=False,
    )
    sampled = _paragraph(figure.note, "aside") if figure.note else ""
    width = f'style="width: {figure.layout["width"]}px"'
    return f"<figure {width}><figcaption>{escape(title)}</figcaption>{plot}{sampled}</figure>"


def _paragraph(text: str, style: str = "") -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def _list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"
