"""A Document as one web page, which needs no network and prints well."""

import re
from collections.abc import Sequence
from datetime import date
from html import escape
from pathlib import Path

from ...wording import raised
from .document import Bullets, Columns, Document, Equation, Gallery, Part, Picture, cells_of

_STYLE = Path(__file__).with_name("page.css")
_WIDTH = 680  # pixels that fit A4 and Letter within their margins
_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "style-src 'unsafe-inline'; img-src data: blob:"
)
_NUMBER_LIKE = re.compile(r"[−<> ]*[\d∞].*|undefined|–|")


def html_file(document: Document) -> bytes:
    title = escape(document.title)
    libraries = dict.fromkeys(picture.drawing.library() for picture in document.pictures)
    scripts = "".join(f"<script>{library}</script>" for library in libraries)
    body = "".join(_section(heading, parts) for heading, parts in document.sections.items())
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">'
        f"<title>{title}</title><style>{_STYLE.read_text('utf-8')}</style>{scripts}</head>"
        f"<body><h1>{title}</h1>{_aside(f'Made with Slopewise on {date.today()}.')}{body}"
        "</body></html>"
    ).encode()


def html_table(table: Columns) -> str:
    """Return a table in which every cell is literal text. Numbers align right, and words left."""
    headings, *rows = cells_of(table) or [[]]
    styles = [
        "" if all(_NUMBER_LIKE.fullmatch(row[at]) for row in rows) else ' class="words"'
        for at in range(len(headings))
    ]

    def written(tag: str, texts: list[str]) -> str:
        pairs = zip(styles, texts, strict=True)
        cells = "".join(f"<{tag}{style}>{escape(text)}</{tag}>" for style, text in pairs)
        return f"<tr>{cells}</tr>"

    head, body = written("th", headings), "".join(written("td", row) for row in rows)
    return f'<div class="slopewise-table"><table><thead>{head}</thead>{body}</table></div>'


def _section(heading: str, parts: Sequence[Part]) -> str:
    title = f"<h2>{escape(heading)}</h2>" if heading else ""
    return f"<section>{title}{''.join(map(_part, parts))}</section>"


def _part(part: Part) -> str:
    match part:
        case str():
            return f"<p>{escape(part)}</p>"
        case Bullets():
            return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in part.lines)}</ul>"
        case Equation():
            return _equation(part)
        case Gallery():
            return "".join(map(_picture, part.pictures)) + _aside(part.caption)
        case _:
            return html_table(part)


def _equation(equation: Equation) -> str:
    """Return the whole equation as plain text, which can break between its terms."""
    terms = [escape(f"{equation.left} =")]
    for addend in equation.addends:
        size = addend.size
        if addend.error:
            size = f"<ruby>{size}<rt>({addend.error})</rt></ruby>"
        factors = (escape(raised(*each)) for each in addend.factors)
        terms.append(" · ".join([f"{addend.sign} {size}", *factors]))
    spans = " ".join(f"<span>{each}</span>" for each in terms)
    return f'<p class="equation">{spans}</p>'


def _picture(picture: Picture) -> str:
    width = _WIDTH // 2 if picture.title else _WIDTH
    return (
        f'<figure style="width: {width}px"><figcaption>{escape(picture.title)}</figcaption>'
        f"{picture.drawing.html(width)}{_aside(picture.note)}</figure>"
    )


def _aside(text: str) -> str:
    return f'<p class="aside">{escape(text)}</p>' if text else ""
