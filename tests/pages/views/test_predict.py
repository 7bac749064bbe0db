from datetime import date

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.support.data import as_csv, example, mixed_frame
from tests.support.pages import (
    charts,
    metrics,
    open_page,
    rerun,
    traces,
    widget,
    words,
)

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


def named(app, start):
    return next(trace for trace in traces(app) if trace.get("name", "").startswith(start))


@pytest.mark.parametrize("features", [[], ["a"], ["g"], ["a", "b"], ["a", "b", "g"]])
def test_a_log_target_is_drawn_in_its_own_units_at_the_chosen_level(features):
    address = {"target": "y", "features": features, "log_target": "true", "level": 80}
    app = open_page("predict", upload=as_csv(FRAME), **address)
    up = "z" if features == ["a", "b"] else "y"
    (drawn,) = named(app, "Predicted median, with its 80% interval")[up]
    assert f"{drawn:.5g}" == metrics(app)["Predicted median of y"]
    np.testing.assert_allclose(named(app, "Data")[up], FRAME.y)
    assert not any(said in str(charts(app)[0]) for said in ("95%", "log(y)"))


def test_the_band_and_the_bars_are_at_the_chosen_level():
    address = {"upload": as_csv(FRAME), "target": "y", "level": 80}
    band = named(open_page("predict", features="a", log_target="true", **address), "80% confidence")
    oracle = (
        smf.ols("np.log(y) ~ a", FRAME).fit().get_prediction(pd.DataFrame({"a": band["x"][:240]}))
    )
    np.testing.assert_allclose(band["y"][:240], np.exp(oracle.conf_int(alpha=0.2)[:, 1]))
    bars = named(open_page("predict", features="g", **address), "Fit, with its 80%")
    oracle = (
        smf.ols("y ~ g", FRAME).fit().get_prediction(pd.DataFrame({"g": ["low", "mid", "top"]}))
    )
    np.testing.assert_allclose(
        bars["y"] + bars["error_y"]["array"], oracle.conf_int(alpha=0.2)[:, 1]
    )


def test_typed_numbers_follow_a_file_with_decimal_commas():
    app = open_page("predict", upload=b"x;y\n1.200;2400\n2.450;4900\n0,5;1\n3,25;6,5\n")
    for text, doubled in {"1.250": "2,500", "1,25": "2.5", "1.250,5": "2,501"}.items():
        rerun(widget(app, "text_input", "x").set_value(text))
        assert metrics(app)["Predicted y"] == doubled
    rerun(widget(app, "text_input", "x").set_value("many"))
    assert "“many” is not a clear number" in words(app)
    assert not metrics(app)
    assert metrics(rerun(widget(app, "text_input", "x").set_value("4")))["Predicted y"] == "8"
