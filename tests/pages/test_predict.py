from datetime import date

import numpy as np  # noqa: F401 (the formulas use it)
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.support.data import as_csv, example, mixed_frame
from tests.support.pages import metrics, open_page, rerun, widget, words

FRAME = mixed_frame().assign(code=lambda f: f.index % 3)
ORACLE = smf.ols("y ~ a + g", FRAME).fit()


def with_rows(content, **address):
    address = {"target": "y", "features": [*"ag"], "new_rows": "upload"} | address
    app = open_page("predict", upload=as_csv(FRAME), **address)
    uploader = widget(app, "file_uploader", "A file with a column for each feature")
    return rerun(uploader.set_value(("new.csv", content, "text/csv")))


def test_typed_values():
    app = open_page("predict", upload=as_csv(FRAME), target="y", features=[*"ag"], level=90)
    rerun(widget(app, "number_input", "a").set_value(4.0))
    rerun(widget(app, "selectbox", "g").set_value("top"))
    row = ORACLE.get_prediction(pd.DataFrame({"a": [4], "g": ["top"]})).summary_frame(0.1).iloc[0]
    assert metrics(app) == {
        "Predicted y": f"{row['mean']:.5g}",
        "90% confidence interval": f"{row.mean_ci_lower:.3f} to {row.mean_ci_upper:.3f}",
        "90% prediction interval": f"{row.obs_ci_lower:.3f} to {row.obs_ci_upper:.3f}",
    }
    assert not app.warning
    assert "Extrapolation" in words(rerun(widget(app, "number_input", "a").set_value(40.0)))


def test_a_date_is_typed_as_a_date():
    app = open_page("predict", example="co2", **{"at.Date": "1990-05-01"})
    co2 = example("co2").set_axis(["date", "y"], axis=1)
    co2.loc[len(co2), "date"] = pd.Timestamp("1990-05-01")
    co2["t"] = (co2.date - co2.date[0]).dt.days / 365.25
    waves = " + ".join(f"np.{wave}({k} * np.pi * t)" for wave in ("sin", "cos") for k in (2, 4))
    expected = smf.ols(f"y ~ t + I(t**2) + {waves}", co2).fit().predict(co2.tail(1)).item()
    assert metrics(app)["Predicted CO2 (ppm)"] == f"{expected:.5g}"
    assert "Extrapolation" in words(
        rerun(widget(app, "date_input", "Date").set_value(date(2030, 1, 1)))
    )


@pytest.mark.parametrize("content", [b"G;A\ntop;4,5\n", b"a,g,y\n4.5,Top,\n2,vast,\n"])
def test_uploaded_rows(content):
    said = words(with_rows(content))
    assert f"{ORACLE.predict(pd.DataFrame({'a': [4.5], 'g': ['top']}))[0]:.5g}" in said
    assert ("Row 2: The model has never seen vast in g" in said) == (b"vast" in content)


def test_new_rows_may_hold_nothing_but_categories():
    said = words(with_rows(b"g\nmid\ntop\n", features="g"))
    assert f"{FRAME.y[FRAME.g == 'mid'].mean():.5g}" in said


def test_a_missing_column_is_named():
    assert "no column g" in words(with_rows(b"a,b\n1,2\n3,4\n"))


def test_a_logistic_model_predicts_a_probability():
    app = open_page("predict", upload=as_csv(FRAME[["a", "won"]]), **{"at.a": 3})
    expected = smf.logit("won ~ a", FRAME).fit(disp=0).predict(pd.DataFrame({"a": [3]}))[0]
    assert metrics(app)["P(won = 1)"] == f"{expected:.5g}"
