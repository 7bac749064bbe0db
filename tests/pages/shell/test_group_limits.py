"""Pages say what the rows' groups keep them from claiming."""

from core import fit_linear
from pages._ui.kit import coefficient_rows
from pages._ui.views.fit.tests import anova_rows
from tests.core.structure.test_finding import schools
from tests.support.data import as_csv
from tests.support.pages import open_page, words


def test_what_rests_on_one_group_gets_no_p_value_and_no_interval_for_a_prediction():
    frame = schools(effect=2)
    frame["x"] = (frame.school == frame.school[0]).astype(int)
    fit = fit_linear(frame, "y", ["x"], errors="auto")
    assert anova_rows(fit, sequential=False).loc["x", "Textbook p-value"] == ""
    assert coefficient_rows(fit).loc["x", ["p-value", "95% interval"]].tolist() == ["", "withheld"]
    said = words(open_page("predict", upload=as_csv(frame), target="y", features="x"))
    assert "only one group shows has no interval" in said and "wider by the noise" not in said


def test_sampling_says_that_it_joins_the_series_of_a_panel():
    app = open_page("sampling", example="grunfeld", sampling="own", samples="20")
    assert "one for each Firm, end to end" in words(app)
