"""A Document as a file to hand in, in the course's symbols."""

from collections.abc import Callable
from functools import partial

from core.export import EDITABLE_FORMATS, WEB_PAGE, Document, Format

from ...browser import download_button
from ...state.course import spelt


def report_html(document: Document) -> bytes:
    return WEB_PAGE.write(document.reworded(spelt))


def document_buttons(document: Callable[[], Document], name: str) -> None:
    """Draw a button for each format that can be edited. `document` is called on a press."""

    def written(kind: Format) -> bytes:
        return kind.write(document().reworded(spelt))

    for kind in EDITABLE_FORMATS:
        download_button(kind.label, partial(written, kind), f"{name}.{kind.suffix}", width=118)
