"""A fit as text, like R's summary, and as HTML for a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..wording import counted, decimals, number, p_value
from .anova import Test, model_test

if TYPE_CHECKING:
    from .fit import Fit


def test_in_words(test: Test) -> str:
    """Return the likes of “F = 4.2 on 2 and 77 degrees of freedom, p = 0.019”."""
    if np.isnan(test.statistic):
        return "undefined"
    name, df = (
        ("χ²", "") if test.df_residual == np.inf else ("F", f" and {number(test.df_residual)}")
    )
    if test.textbook is not None:
        name = f"Wald’s {name}"
    freedom = "degrees" if df or test.df != 1 else "degree"
    chance = p_value(test.p_value)
    chance = chance if chance[0] == "<" else f"= {chance}"
    on = f"on {number(test.df, 3)}{df} {freedom} of freedom"
    return f"{name} = {number(test.statistic)} {on}, p {chance}"


def as_text(fit: "Fit") -> str:
    head, table, foot = _parts(fit)
    return "\n".join([head, "", table.to_string(index_names=False), "", *foot])


def as_html(fit: "Fit") -> str:
    head, table, foot = _parts(fit)
    table_html = table.to_html(index_names=False, classes="tex2jax_ignore mathjax_ignore")
    return f"<p><b>{escape(head)}</b></p>{table_html}<p>{'<br>'.join(map(escape, foot))}</p>"


def _parts(fit: "Fit") -> tuple[str, pd.DataFrame, list[str]]:
    """Return the heading, the table of coefficients and the lines beneath it."""
    design, summary, found = fit.design, fit.summary, fit.coefficients
    subject = design.target.observed_label
    head = f"{fit.family.in_words.capitalize()} regression of {subject}"
    head += f", on {counted(design.n_cases, 'row')}"
    table = pd.DataFrame({"Estimate": [number(each, 6) for each in found["estimate"]]}, found.index)
    if fit.inference.has_errors:
        table["Std. error"] = found["std_error"].map(number)
        table["z" if np.isinf(fit.degrees_of_freedom).all() else "t"] = found["statistic"].map(
            number
        )
        if fit.inference.has_own_df:
            table["df"] = [number(each, 3) for each in fit.degrees_of_freedom]
        table["p-value"] = found["p_value"].map(p_value)
        if fit.family.is_least_squares or fit.textbook:
            head += f", with {fit.errors.title} errors"
    figures = {
        "Residual standard error": (summary.sigma, number),
        "χ²": (summary.chi_squared, number),
        "R²": (summary.r_squared, decimals),
        "adjusted R²": (summary.adj_r_squared, decimals),
        "Deviance": (np.nan if fit.family.is_least_squares else summary.deviance, number),
        "null deviance": (np.nan if fit.family.is_least_squares else summary.null_deviance, number),
        "AIC": (summary.aic, number),
    }
    foot = [", ".join(f"{n} {write(v)}" for n, (v, write) in figures.items() if not np.isnan(v))]
    test = model_test(fit)
    if test and not np.isnan(test.statistic):
        foot.append(test_in_words(test))
        if test.textbook is not None:
            name = "F" if fit.design.spec.estimates_scale else "χ²"
            foot[-1] += f"; the textbook’s {name} is {number(test.textbook)}"
    return head, table, [*foot, *fit.notes]
