"""A Document, and a writer for each format that it is offered in."""

from collections.abc import Callable
from typing import NamedTuple

from .document import Bullets, Columns, Document, Equation, Gallery, Part, Picture, printable
from .html import html_file, html_table
from .latex import latex_file
from .word import word_file


class Format(NamedTuple):
    """A format has a name for its button, a suffix for its file, and a writer."""

    label: str
    suffix: str
    write: Callable[[Document], bytes]


WEB_PAGE, WORD = Format("HTML", "html", html_file), Format("Word", "docx", word_file)

# Each of these gets a button beside the web page's.
EDITABLE_FORMATS = (
    WORD,
    Format("LaTeX", "tex", latex_file),
)
