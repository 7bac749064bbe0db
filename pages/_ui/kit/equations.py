"""Numbers and the fitted equation, typeset."""

import re

from core.explain import Addend, addends
from core.models import Fit
from core.wording import number

from .text import latex

_MOST_ADDENDS = 14


def tex_number(value: float | str, digits: int = 4) -> str:
    """Return a float, or what `number` made of one, as TeX."""
    text = value if isinstance(value, str) else number(value, digits)
    if text == "undefined":
        return r"\text{undefined}"
    text = text.replace("−", "-").replace(",", "{,}").replace("∞", r"\infty")
    return re.sub(r"e(-?\d+)$", r"{\\times}10^{\1}", text)


def equation_tex(fit: Fit) -> str:
    left = latex(fit.target.linear_label)
    terms = addends(fit)
    right = " ".join(map(_addend_tex, terms[:_MOST_ADDENDS]))
    rest = len(terms) - _MOST_ADDENDS
    return f"{left} = {right}" + (rf" + \cdots\ \text{{({rest} more)}}" if rest > 0 else "")


def _addend_tex(addend: Addend) -> str:
    factors = [
        latex(label) + (f"^{{{power}}}" if power > 1 else "") for label, power in addend.factors
    ]
    product = r" \cdot ".join([tex_number(addend.size), *factors])
    return f"{addend.sign.replace('−', '-')} {{{product}}}"
