"""Numbers and the fitted equation, typeset."""

import re

from core.curves import CurveSpec
from core.explain import Addend, equations, parameter_lines
from core.models import Fit
from core.steps import Tree
from core.wording import number

from .text import latex

_MOST_ADDENDS, _FEWEST_ADDENDS, _MOST_EQUATIONS = 14, 3, 3
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 3, "^": 3}
_GREEK = (
    "alpha",
    "beta",
    "gamma",
    "delta",
    "lambda",
    "mu",
    "pi",
    "rho",
    "sigma",
    "tau",
    "phi",
    "omega",
)


def tex_number(value: float | str, digits: int = 4) -> str:
    """Return a float, or what `number` made of one, as TeX."""
    text = value if isinstance(value, str) else number(value, digits)
    if text == "undefined":
        return r"\text{undefined}"
    text = text.replace("−", "-").replace(",", "{,}").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)$", r"{\\times}10^{\1}", text)


def equations_tex(fit: Fit, is_brief: bool = False, with_errors: bool = False) -> list[str]:
    """Return the model's equation, or one for each class. `is_brief` cuts several short."""
    if curve := fit.design.spec.curve:
        values = (_value_tex(*line.split(" = ", 1)) for line in parameter_lines(fit))
        return [
            f"{latex(fit.target.label)} = {curve_tex(curve)}",
            r",\allowbreak\quad ".join(values),
        ]
    sides = equations(fit, with_errors)
    most = _FEWEST_ADDENDS if is_brief and len(sides) > 1 else _MOST_ADDENDS
    lines = [_equation_tex(left, terms, most) for left, terms in sides.items()]
    if is_brief and (rest := len(lines) - _MOST_EQUATIONS) > 1:
        return [*lines[:_MOST_EQUATIONS], rf"\cdots\ \text{{({rest} more classes, in the table)}}"]
    return lines


def _equation_tex(left: str, terms: list[Addend], most: int) -> str:
    right, rest = " ".join(map(_addend_tex, terms[:most])), len(terms) - most
    return f"{latex(left)} = {right}" + (rf" + \cdots\ \text{{({rest} more)}}" if rest > 0 else "")


def _addend_tex(addend: Addend) -> str:
    factors = [
        latex(label) + (f"^{{{power}}}" if power > 1 else "") for label, power in addend.factors
    ]
    size = tex_number(addend.size)
    if addend.error:
        size = rf"\underset{{({tex_number(addend.error)})}}{{{size}}}"
    product = r" \cdot ".join([size, *factors])
    return f"{addend.sign.replace('−', '-')} {{{product}}}"


def _value_tex(name: str, written: str) -> str:
    return f"{{{_name_tex(name)} = {latex(written)}}}"


def _name_tex(name: str) -> str:
    """Return a Greek letter for its name, and a single letter in italics."""
    if name in _GREEK:
        return rf"{{\{name}}}"
    return name if len(name) == 1 and name.isascii() and name.isalpha() else latex(name)


def curve_tex(curve: CurveSpec) -> str:
    """Return the formula as it is written by hand, with each column under its own name."""
    columns = dict(curve.columns)

    def tex(tree: Tree, floor: int = 0) -> str:
        if tree.kind == "number":
            return tex_number(float(tree.text), 12)
        if tree.kind != "call":
            return latex(columns[tree.text]) if tree.text in columns else _name_tex(tree.text)
        sign, (first, *rest) = tree.text, tree.parts
        if sign == "/":
            written = rf"\frac{{{tex(first)}}}{{{tex(rest[0])}}}"
        elif sign == "^":
            written = f"{{{tex(first, 4)}}}^{{{tex(rest[0])}}}"
        elif sign == "*":
            written = rf"{tex(first, 2)} \cdot {tex(rest[0], 2)}"
        elif sign in _BINDING:
            written = f"{tex(first)} {sign} {tex(rest[0], 2)}" if rest else f"-{tex(first, 2)}"
        elif sign == "sqrt":
            written = rf"\sqrt{{{tex(first)}}}"
        else:
            written = rf"\operatorname{{{sign}}}\left({', '.join(map(tex, tree.parts))}\right)"
        return rf"\left({written}\right)" if _BINDING.get(sign, 5) < floor else written

    return tex(curve.tree)
