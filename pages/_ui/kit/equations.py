"""Numbers and the fitted equation, typeset."""

import re

from core.explain import Addend, equations
from core.models import Fit
from core.wording import number

from .text import latex

_MOST_ADDENDS, _FEWEST_ADDENDS, _MOST_EQUATIONS = 14, 3, 3


def tex_number(value: float | str, digits: int = 4) -> str:
    """Return a float, or what `number` made of one, as TeX."""
    text = value if isinstance(value, str) else number(value, digits)
    if text == "undefined":
        return r"\text{undefined}"
    text = text.replace("−", "-").replace(",", "{,}").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)$", r"{\\times}10^{\1}", text)


def equations_tex(fit: Fit, is_brief: bool = False) -> list[str]:
    """Return the model's equation, or one for each class. `is_brief` cuts several short."""
    sides = equations(fit)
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
    product = r" \cdot ".join([tex_number(addend.size), *factors])
    return f"{addend.sign.replace('−', '-')} {{{product}}}"
