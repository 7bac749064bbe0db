"""Bytes to text."""

import codecs
import re
import warnings
from contextlib import suppress
from itertools import zip_longest

import chardet
import numpy as np
import pyarrow as pa

from ...errors import InputError
from ...tables import ENCODINGS, Question
from ..formats import SAVE_AS

_USUAL = ("utf-8", "utf-16", "utf-32", "cp1252", "gb18030", "cp932", "cp949")
_SAMPLE, _STEP = 200_000, 16_384
_ACCENTED_WORD = re.compile(r"[A-Za-z]{0,12}[^\0-\x7f][^\0-@|]{0,12}")
_FORMS = {
    "utf-8": ("utf-8", "utf-8-sig"),
    "utf-16": ("utf-16", "utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32", "utf-32-le", "utf-32-be"),
}


def to_utf8(content: bytes, chosen: str | None) -> tuple[bytes, str]:
    """Return the text as UTF-8, and the entry of ENCODINGS that it was read as."""
    forms = {form: name for name in ([chosen] if chosen else _USUAL) for form in _forms(name)}
    start = _ascii_prefix(content)
    with warnings.catch_warnings(action="ignore"):
        found = chardet.detect(
            content[start : start + _SAMPLE + 1] or content[:_STEP],
            include_encodings=forms,
            max_bytes=_SAMPLE,
            no_match_encoding=chosen or "cp1252",
            compat_names=False,
        )["encoding"]
    if found is None:
        raise _unreadable(chosen)
    try:
        if found.startswith("utf-8") or (start >= len(content) and not found.startswith("utf")):
            _check_utf8(content, start)
            return content.removeprefix(codecs.BOM_UTF8), chosen or "utf-8"
        errors = "strict" if chosen or forms[found] in _FORMS else "replace"  # the user is asked
        return content.decode(found, errors).removeprefix("\ufeff").encode(), forms[found]
    except (UnicodeError, pa.ArrowInvalid):
        raise _unreadable(forms[found]) from None


def _check_utf8(content: bytes, start: int) -> None:
    """Raise ArrowInvalid unless the bytes are UTF-8, without the copy that decoding would make."""
    ends = pa.py_buffer(np.array([start, len(content)], np.int32))
    pa.StringArray.from_buffers(1, ends, pa.py_buffer(content)).validate(full=True)


def _ascii_prefix(content: bytes) -> int:
    """Return roughly where the first letter is that could tell one encoding from another."""
    starts = range(0, len(content), _STEP)
    return next((at for at in starts if not content[at : at + _STEP].isascii()), len(content))


def ask_encoding(content: bytes, guess: str) -> Question:
    """Return a question that shows a few words in each encoding that the bytes could be in.

    A few accented letters fit many encodings, and only a reader of the language can choose.
    """
    start = _ascii_prefix(content)
    readings: dict[str, str] = {}
    for name in (guess, *(name for name in ENCODINGS if name not in _FORMS)):
        with suppress(UnicodeError):
            decoder = codecs.getincrementaldecoder(name)()
            readings.setdefault(decoder.decode(content[start : start + _SAMPLE]), name)
    samples = _telling_words({name: text for text, name in readings.items()})
    return Question(
        f"The file is not Unicode, and was read as {ENCODINGS[guess]}. Which spelling is right?",
        "encoding",
        tuple((name, f"{', '.join(words)}: {ENCODINGS[name]}") for name, words in samples.items()),
    )


def _telling_words(texts: dict[str, str]) -> dict[str, list[str]]:
    """Return the same few words of each text, chosen so that no two texts show the same ones."""
    found = {
        name: [f"“{word}”" for word in dict.fromkeys(_ACCENTED_WORD.findall(text))]
        for name, text in texts.items()
    }
    shown: dict[str, list[str]] = {name: [] for name in texts}
    told_apart = 0
    for words in zip_longest(*found.values(), fillvalue="…"):
        longer = {name: [*shown[name], word] for name, word in zip(found, words, strict=True)}
        count = len({tuple(sample) for sample in longer.values()})
        if count > told_apart:
            shown, told_apart = longer, count
        if told_apart == len(texts):
            break
    return shown


def _forms(name: str) -> tuple[str, ...]:
    return _FORMS.get(name, (name,))


def _unreadable(encoding: str | None) -> InputError:
    if encoding:
        return InputError(
            f"The file cannot be read as {ENCODINGS[encoding]} text. Choose another encoding "
            "or, if it is a binary file, save the data as CSV UTF-8."
        )
    return InputError(f"This is a binary file, not a table of text. {SAVE_AS}")
