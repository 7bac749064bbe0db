"""Tests beyond single coefficients, and coefficients on a common scale."""

import pandas as pd
import streamlit as st

from core.explain import lack_of_fit_sentence
from core.models import Fit, anova, one_sided_p_values, standardised_coefficients
from core.wording import decimals, number, p_value

from ...kit import intervals, show, widgets
from ...kit.formatting import kind_of_errors, standard_units
from ...state import derived, settings

_anova = derived(doing="Testing each term")(anova)
_lack_of_fit = derived()(lack_of_fit_sentence)


def more_tests(fit: Fit) -> None:
    if fit.design.spec.curve or not fit.design.encoding.terms:
        return
    title = (
        "Standardised coefficients"
        if fit.model.penalty
        else "ANOVA, more tests and standardised coefficients"
    )
    panel = st.expander(title, key="more tests", on_change="rerun")
    if not panel.open:
        return
    with panel:
        if not fit.model.penalty:
            sequential = widgets.toggle(
                "Sequential: each term after those above it", settings.SEQUENTIAL
            )
            show.table(anova_rows(fit, sequential))
            show.caption(about_anova(fit, sequential))
            if said := _lack_of_fit(fit):
                show.sentence(said)
            if fit.inference.has_errors:
                tests = fit.coefficients[["statistic", "p_value"]].itertuples()
                rows = {term: one_sided(*test) for term, *test in tests}
                show.table(pd.DataFrame(rows).T.rename_axis("One-sided test of"))
                show.caption("Choose the side before you see the data, or the p-value flatters it.")
        table = standardised_coefficients(fit)
        shown = {"Standardised coefficient": table["estimate"].map(decimals)}
        shown |= (
            {"95% interval": intervals(table["lower"], table["upper"], 3)}
            if fit.inference.has_errors
            else {}
        )
        show.table(pd.DataFrame(shown).rename_axis("Term"))
        show.caption(f"The change, in {standard_units(fit)}, for one SD of the term.")


def one_sided(statistic: float, two_sided: float) -> dict[str, str]:
    above, below = map(p_value, one_sided_p_values(statistic, two_sided))
    return {"p-value, for above 0": above, "p-value, for below 0": below}


def anova_rows(fit: Fit, sequential: bool) -> pd.DataFrame:
    table, summary = _anova(fit, sequential), fit.summary
    shown = pd.DataFrame({"df": table["df"].map("{:,}".format)})
    if fit.family.is_least_squares:
        shown["Sum of squares"] = table["sum_of_squares"].map(lambda value: number(value, 6))
        shown["Mean square"] = table["mean_square"].map(lambda value: number(value, 6))
    heading = "F" if fit.design.spec.estimates_scale else "Likelihood ratio χ²"
    plain_heading = "Textbook F" if fit.design.spec.estimates_scale else "Textbook χ²"
    heading = ("Wald’s F" if fit.textbook else heading) + kind_of_errors(fit)
    shown[heading] = table["statistic"].map(number)
    shown["p-value"] = table["p_value"].map(p_value)
    if fit.textbook:
        plain = anova_rows(fit.textbook, sequential).iloc[: len(table), -2:]
        if fit.inference.has_blind_spots:  # the textbook's test would be the claim that is withheld
            plain = plain.where(table["p_value"].notna(), "", axis=0)
        shown[plain_heading], shown["Textbook p-value"] = plain.iloc[:, 0], plain.iloc[:, 1]
    if fit.family.is_least_squares:
        shown.insert(3, "Partial R²", table["partial_r_squared"].map(decimals))
        rest = [f"{summary.df_residual:,}", number(summary.rss, 6), number(summary.sigma**2, 6)]
        shown = pd.concat([shown, pd.DataFrame([rest], ["Residuals"], shown.columns[:3])]).fillna(
            ""
        )
    return shown.rename_axis("Term")


def about_anova(fit: Fit, sequential: bool) -> str:
    beside = "those above it (Type I)" if sequential else "all that do not contain it (Type II)"
    said = f"Each term is tested beside {beside}. A category or a curve is one term."
    if fit.textbook:
        return f"{said} With {fit.errors.title} errors, F is Wald’s, and no ratio of mean squares."
    if not fit.family.has_curvature:
        return f"{said} F is Wald’s, from the coefficients and their errors."
    if fit.family.estimates_scale and not fit.family.is_least_squares:
        return f"{said} F is the drop in deviance for each coefficient, over the estimated scale."
    return said
