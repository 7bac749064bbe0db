"""Predict asks for a count's exposure or trials, and answers in the target's units."""

import pandas as pd
import pytest

from core import fit_model
from core.explain import predict_rows
from core.export import predictions_csv
from tests.support.data import as_csv
from tests.support.pages import metrics, open_page, rerun, widget, words

FRAME = pd.DataFrame(
    {"dose": [1, 2, 3, 4, 5, 6], "size": [20, 31, 25, 40, 22, 30], "dead": [2, 7, 9, 22, 16, 26]}
)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ({"family": "poisson", "exposure": "size"}, "dead per unit of size"),
        ({"family": "binomial", "trials": "size"}, "Each trial succeeds with probability"),
    ],
)
def test_a_typed_row_has_a_size_of_its_own(model, said):
    app = open_page("predict", upload=as_csv(FRAME), target="dead", features=["dose"], **model)
    rerun(widget(app, "number_input", "size").set_value(200.0))
    fit, row = (
        fit_model(FRAME, "dead", ["dose"], **model),
        pd.DataFrame({"dose": [3.5], "size": 200}),
    )
    wanted = predict_rows(fit, row)
    assert metrics(app)["Predicted dead"] == f"{wanted.at[0, 'prediction']:.5g}"
    ends = wanted.loc[0, ["prediction_lower", "prediction_upper"]]
    assert metrics(app)["95% prediction interval"] == "{:.0f} to {:.0f}".format(*ends)
    assert said in words(app)
    assert 'confidence limit of dead"' in predictions_csv(fit, row, wanted, 0.95).decode()
