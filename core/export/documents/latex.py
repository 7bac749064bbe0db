"""A Document as LaTeX, without its pictures, in which users' text is never a command."""

import re
import unicodedata

import pandas as pd

from .document import Bullets, Document, Equation, cells_of, printable

_OPENING = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex,amsmath,booktabs,graphicx,longtable}
% pdfLaTeX knows Latin and Greek letters. For other scripts use XeLaTeX, with a font that has them.
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand{\foreign}[2]{\texttt{[U+#1]}}
\else
  \usepackage{fontspec}
  \newcommand{\foreign}[2]{#2}
\fi
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\begin{document}
"""
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho
varsigma sigma tau upsilon phi chi psi omega"""
_IN_MATHS = {chr(945 + at): f"\\{name}" for at, name in enumerate(_GREEK.split()) if name != "-"}
_IN_MATHS |= {
    "Γ": r"\Gamma",
    "Λ": r"\Lambda",
    "Ξ": r"\Xi",
    "Π": r"\Pi",
    "Ψ": r"\Psi",
    "Δ": r"\Delta",
    "Σ": r"\Sigma",
    "Ω": r"\Omega",
    "Φ": r"\Phi",
    "Θ": r"\Theta",
}
_IN_MATHS |= {"−": "-", "×": r"\times", "·": r"\cdot", "√": r"\surd", "∞": r"\infty", "≤": r"\le"}
_IN_MATHS |= {
    "∂": r"\partial",
    "∇": r"\nabla",
    "←": r"\gets",
    "ᵀ": r"^\top",
    "½": r"\tfrac12",
    "≥": r"\ge",
    "≈": r"\approx",
    "≠": r"\ne",
    "→": r"\to",
    "′": "'",
    "<": "<",
    ">": ">",
    "|": "|",
}
_IN_MATHS |= {
    raised: f"^{{{plain}}}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True)
}
_IN_MATHS |= {chr(0x2080 + digit): f"_{digit}" for digit in range(10)}
_WRITTEN = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"{{{sign}}}" for sign in "[]*-!?,"}
_WRITTEN |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_WRITTEN |= {"`": r"\textasciigrave{}", '"': r"\textquotedbl{}", "\n": " ", "\t": " "}
_WRITTEN |= {sign: f"${code}$" for sign, code in _IN_MATHS.items()}
_WRITTEN |= {sign: sign for sign in "‘’“”–—…€ıßæÆøØåÅłŁœŒ°±£¥§µ\xa0"}
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327\u0304\u0306\u0307\u030b\u0328"
_LONGEST_ON_A_PAGE = 35


def latex_file(document: Document) -> bytes:
    lines = [_OPENING, rf"{{\LARGE {as_latex(document.title)}\par}}"]
    for heading, parts in document.sections.items():
        if heading:
            lines.append(rf"\section*{{{as_latex(heading)}}}")
        for part in parts:
            match part:
                case str():
                    lines.append(as_latex(part))
                case Bullets() if part.lines:  # LaTeX refuses an empty list
                    lines.append(_bullets(part))
                case Equation():
                    lines.append(_equation(part))
                case pd.DataFrame():
                    lines.append(_table(cells_of(part)))
    return ("\n\n".join([*lines, r"\end{document}"]) + "\n").encode()


def as_latex(text: object) -> str:
    """Return LaTeX that prints the text as it is."""
    written = "".join(map(_letter, unicodedata.normalize("NFC", printable(text))))
    # Braces only where a ligature or an optional argument could form, to keep it readable.
    return re.sub(r"(?<=\w)\{([-,])\}(?=[\w ])", r"\1", written)


def _letter(letter: str) -> str:
    if letter in _WRITTEN or letter.isascii():
        return _WRITTEN.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    is_known = base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS and ord(letter) < 0x180
    return letter if is_known else rf"\foreign{{{ord(letter):04X}}}{{{letter}}}"


def _bullets(bullets: Bullets) -> str:
    items = (rf"\item {as_latex(line)}" for line in bullets.lines)
    return "\n".join([r"\begin{itemize}", *items, r"\end{itemize}"])


def _table(rows: list[list[str]]) -> str:
    head, *body = (" & ".join(map(as_latex, row)) + r" \\" for row in rows)
    kind = "tabular" if len(body) <= _LONGEST_ON_A_PAGE else "longtable"
    opening = rf"\begin{{{kind}}}{{l{'r' * (len(rows[0]) - 1)}}}"
    table = "\n".join(
        [opening, r"\toprule", head, r"\midrule", *body, r"\bottomrule", rf"\end{{{kind}}}"]
    )
    return f"\\fitted{{%\n{table}}}" if kind == "tabular" else f"{{\\scriptsize\n{table}}}"


def _equation(equation: Equation) -> str:
    """Return the equation as maths within a line, where a long one can break."""
    parts = [rf"\text{{{as_latex(equation.left)}}} ="]
    for addend in equation.addends:
        size, error = _number(addend.size), _number(addend.error)
        size = rf"\underset{{({error})}}{{{size}}}" if error else size
        factors = (_factor(label, power) for label, power in addend.factors)
        product = r" \cdot ".join([size, *factors])
        parts.append(f"{addend.sign.replace('−', '-')} {{{product}}}")
    return "{\\raggedright $" + "\n".join(parts) + "$\\par}"


def _number(text: str) -> str:
    return re.sub(r"e(-?\d+)$", r" \\times 10^{\1}", text.replace("−", "-"))


def _factor(label: str, power: int) -> str:
    text = rf"\text{{{as_latex(label)}}}"
    return f"{text}^{{{power}}}" if power > 1 else text
