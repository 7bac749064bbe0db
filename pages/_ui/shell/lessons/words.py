"""A lesson's text, with *emphasis*, **strong** words and $formulas$. All else is literal."""

import re

from ...kit import markdown

_MARKED = re.compile(
    r"(?<![\w$])\$(?P<tex>[^\s$](?:[^$]{0,200}[^\s$\\])?)\$(?![\w$])"
    r"|(?<![\w*])(?P<stars>\*\*?)(?P<words>\w(?:[^*$]*[\w.,:;!?])?)(?P=stars)(?![\w*])"
)
# Streamlit could take these for a tag or a directive. TeX names them otherwise inside \text.
_SIGNS = {
    ":=": r"\TextOrMath{{\char58}=}{\coloneqq}",
    ":": r"\TextOrMath{{\char58}}{\colon}",
    "<": r"\TextOrMath{{\char60}}{\lt}",
    ">": r"\TextOrMath{{\char62}}{\gt}",
}
_LIVE = re.compile(r"(?<!\\)(:=|[:<>])")
_PLAIN_TEX = re.compile(r"[\w\s+\-*/=<>()\[\]{}^.,:;!|'\\]+")
_COMMANDS = """alpha beta gamma delta epsilon varepsilon eta theta kappa lambda mu pi rho sigma tau
phi varphi chi omega Delta Sigma Phi Theta frac tfrac sqrt sum prod hat bar tilde vec top cdot times
nabla partial log ln exp sin cos min max le leq ge geq ne neq approx sim to leftarrow rightarrow
infty pm mid in left right text mathrm mathbf mathcal ldots cdots quad , ; { } |
dots overline mathbb boldsymbol operatorname arg lvert rvert lVert rVert int propto xi zeta psi"""


def lesson_markdown(text: str) -> str:
    text, parts, done = " ".join(text.split()), [], 0
    for match in _MARKED.finditer(text):
        if match["tex"] and not _is_safe(match["tex"]):
            continue
        tex = _LIVE.sub(lambda sign: _SIGNS[sign[0]], match["tex"] or "")
        marked = (
            f"${tex}$" if tex else f"{match['stars']}{markdown(match['words'])}{match['stars']}"
        )
        parts += [_literal(text[done : match.start()]), marked]
        done = match.end()
    return "".join([*parts, _literal(text[done:])])


def plain_words(text: str) -> str:
    """Return the text without its marks, for a screen that shows only text."""
    return _MARKED.sub(lambda match: match["tex"] or match["words"], " ".join(text.split()))


def _is_safe(tex: str) -> bool:
    commands = re.findall(r"\\([A-Za-z]+|.)", tex)
    return bool(_PLAIN_TEX.fullmatch(tex)) and {*commands} <= {*_COMMANDS.split()}


def _literal(text: str) -> str:
    before = " " if text.startswith(" ") else ""
    after = " " if text.endswith(" ") and text != " " else ""
    return before + markdown(text) + after
