"""Under any combination of settings, the library, the page, the report and the script agree with
one answer that none of them worked out. `SLOPEWISE_COMBINATIONS=500` tries more of them."""

import io
import os
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import Log, Polynomial, fit_model, fit_penalised
from core.families import FAMILIES
from pages._ui.browser import download
from tests.support.data import as_csv
from tests.support.gamma import registered
from tests.support.oracle import answer, prepared, random_case, table
from tests.support.pages import open_page, rerun, shut_sidebar_doors, widget

THROUGH_THE_PAGE = int(os.environ.get("SLOPEWISE_COMBINATIONS", 24))
SEEDS = range(THROUGH_THE_PAGE)


@pytest.fixture(autouse=True)
def with_gamma():
    with registered():
        yield


def assert_agrees(estimates, std_errors, right, digits=6):
    scale = np.abs(right.estimates).max()
    assert_allclose(estimates, right.estimates, rtol=10.0 ** (1 - digits), atol=1e-6 * scale)
    if right.std_errors is not None:
        assert_allclose(std_errors, right.std_errors, rtol=max(10.0 ** (1 - digits), 1e-6))


def library_fit(case):
    training, _ = prepared(case)
    forms = {"a": Polynomial(case.degree)} | ({"b": Log()} if case.log_of_b else {})
    options = case.options | {"family": FAMILIES[case.family], "forms": forms}
    if case.penalty == "none":
        return fit_model(training, case.target, case.features, **options)
    is_c = case.course == "sklearn" and FAMILIES[case.family].has_classes
    strength = 1 / case.strength if is_c else case.strength
    options |= {"penalty": case.penalty, "strength": strength, "convention": case.course}
    return fit_penalised(training, case.target, case.features, **options)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_the_library(first, subtests):
    for case in map(random_case, range(first, first + 50)):
        with subtests.test(str(case)):
            fit, right = library_fit(case), answer(case)
            assert_agrees(fit.estimates, fit.coefficients["std_error"], right)
            assert fit.summary.n_used == right.n_used
            if right.test_error is not None:
                assert fit.score(prepared(case)[1]).error == pytest.approx(right.test_error, 1e-5)


def tables_in(markup):
    """Each table, with its numbers read back from how they are shown."""
    text = markup.replace("−", "-")
    return pd.read_html(io.StringIO(text)) if "<table" in text else []


def assert_shows(tables, case, right):
    (shown,) = (each for each in tables if each.columns[0] == "Term" and "Estimate" in each)
    shown = shown[shown["Term"].notna()]  # the textbook's errors have a line under each term
    assert_agrees(shown["Estimate"], None, right._replace(std_errors=None))
    if right.std_errors is not None:
        assert_allclose(shown.filter(like="Std. error").iloc[:, 0], right.std_errors, rtol=1e-3)
    if right.test_error is not None:
        title = FAMILIES[case.family].error_title
        (scores,) = (each.set_index("Rows") for each in tables if title in each and "Rows" in each)
        assert scores.loc["Test", title] == pytest.approx(right.test_error, rel=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_page_the_report_and_the_script(seed, monkeypatch, tmp_path):
    print(case := random_case(seed))
    right, sent = answer(case), []
    monkeypatch.setattr(download, "send_file", lambda make, name: sent.append(make()))

    def saved(label):
        rerun(widget(app, "button", label).click())
        return sent.pop()

    app = open_page("fit", as_csv(table(case)), **case.link)
    assert_shows(tables_in("".join(each.proto.body for each in app.get("html"))), case, right)

    rerun(shut_sidebar_doors(app).switch_page("pages/report.py"))
    report = saved("Download report").decode()
    assert_shows(tables_in(report[report.index("<table") : report.rindex("</table>")]), case, right)

    zipfile.ZipFile(io.BytesIO(saved("Cleaned data and script (ZIP)"))).extractall(tmp_path)
    found = runpy.run_path(str(tmp_path / "fit.py"))["coefficients"]
    assert_agrees(found["estimate"], found.get("std_error"), right)
