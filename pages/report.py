"""Report: take the results, the data and the work in progress away."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from core.export import SUFFIX, coefficients_csv, rows_csv, save_workspace, zipped
from pages._ui.browser import download_button
from pages._ui.kit import equations_tex, headlines, show, widgets
from pages._ui.shell.frame import open_page
from pages._ui.shell.row_groups import say_groups
from pages._ui.shell.row_questions import ask_about_order
from pages._ui.state import address, choices, settings, sources
from pages._ui.views.fit.effects import whole_figure
from pages._ui.views.report import contents
from pages._ui.views.report.document import report, usual_title
from pages._ui.views.report.hand_in import document_buttons, report_html

Kind = Literal["primary", "secondary"]


def download(
    label: str, make: Callable[[], bytes], name: str, what: str, kind: Kind = "secondary"
) -> None:
    with st.container(key=f"captioned_{name}"):
        download_button(label, make, name, width="stretch", type=kind)
        show.caption(what)


bench = open_page("Report", "Take the results with you, or save your work for later.")
preview, files = st.columns([5, 2], gap="medium")
with files:
    results = st.container()
    with st.container():
        download(
            "Save workspace",
            partial(save_workspace, sources.workspace(bench.source)),
            f"workspace{SUFFIX}",
            "All your data, used or not, edits and choices. Upload it to carry on.",
        )
with preview:
    fit = bench.fit  # after the workspace, which can be saved even when the model is refused
    ask_about_order(bench)
    show.chart(whole_figure(bench, 300), "model")
    show.formula(*equations_tex(fit, True, choices.get(settings.EQUATION_ERRORS)))
    widgets.text_input(
        "Title", settings.REPORT_TITLE, placeholder=usual_title(bench), max_chars=200
    )
    text = choices.get(settings.REPORT_TEXT)
    tie = widgets.tie(settings.REPORT_TEXT, text)
    st.text_area("Your text", text, 68, 20_000, placeholder="It opens the report.", **tie)
    show.metrics(dict(list(headlines(fit)[0].items())[:3]))
    say_groups(bench)
    if address.omits_some():
        show.notes(["The address has no room for all your edits: to share them, save a workspace."])
    elif bench.source.example:
        show.notes(["To share this view, copy the address: it holds the page, model and settings."])
    else:
        show.notes(
            ["Links do not carry uploads, and closing the tab forgets them: save a workspace."]
        )
    if not (fit.penalty or bench.spec.curve):
        widgets.toggle("Standard errors in the equation", settings.EQUATION_ERRORS)

with results:
    everything = contents.is_everything_asked_for(bench)
    download(
        "Download report",
        lambda: report_html(report(bench, everything)),
        "report.html",
        contents.about_the_report(fit),
        kind="primary",
    )
    with st.container(key="captioned_hand_in"):
        with st.container(horizontal=True, gap="xsmall"):
            document_buttons(partial(report, bench, everything), "report")
        show.caption(contents.about_the_documents(bench, everything))
    download(
        "Coefficients (CSV)",
        partial(coefficients_csv, fit),
        "coefficients.csv",
        "A row for each term, with every digit.",
    )
    download(
        "Fitted values and residuals (CSV)",
        partial(rows_csv, fit),
        "fitted.csv",
        contents.about_fitted_values(fit),
    )
    reproduction = contents.reproduction(bench, everything)
    download(
        "Cleaned data and script (ZIP)",
        partial(zipped, reproduction.files),
        "reproduce.zip",
        contents.about_the_zip(fit, reproduction),
    )
    contents.offer_everything(bench)

contents.show_code(reproduction)
