"""Users' text, made literal for each place that would otherwise interpret it."""

import html
import re

from ..state.course import spelt

# No more than can be live, since screen readers get a label with its backslashes.
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>$:~&|#{}]|^[-+=]|(?<=\d)[.)](?= |$)")
# Streamlit finds these after it has undone the escapes: arrows, dashes, links, emoji and icons.
_LIVE_AFTER_ESCAPING = re.compile(
    r"-(?=[->])|<(?=[-=])|[>~](?==)|www(?=\.)|:(?=//|material[/_]|[\w+-]+:)|(?<=\S)@", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def markdown(text: object) -> str:
    """For labels, alerts, captions, metrics and anything else that Streamlit reads as Markdown."""
    broken = _LIVE_AFTER_ESCAPING.sub(rf"\g<0>{_WORD_JOINER}", spelt(_one_line(text)))
    return _PUNCTUATION.sub(r"\\\g<0>", broken)


def latex(text: object) -> str:
    """An upright run of text inside a formula."""
    characters = (
        letter if letter.isascii() and (letter.isalnum() or letter == " ") else _by_code(letter)
        for letter in _one_line(text)
    )
    return rf"\text{{{''.join(characters)}}}"


def plot_text(text: object) -> str:
    """For 2-D titles, legends, annotations and all hover text, which plotly reads as HTML."""
    escaped = html.escape(_one_line(text), quote=False)
    return escaped.replace("$", "&#36;").replace("%{", "&#37;{")


def scene_text(text: object) -> str:
    """For 3-D axis titles, where plotly strips tags but prints entities raw."""
    return _one_line(text).replace("<", "＜").replace(">", "＞").replace("&", "＆")


def _one_line(text: object) -> str:
    return " ".join(str(text).split())


def _by_code(letter: str) -> str:
    letter = letter.replace("`", "ˋ")  # KaTeX would curl a backtick into a quotation mark
    return rf"{{\char{ord(letter)}}}"
