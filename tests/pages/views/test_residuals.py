from tests.support.data import CASES
from tests.support.pages import open_page, rerun, traces, widget, words


def test_fanning_residuals_get_no_all_clear():
    app = open_page("residuals", example="engel")
    assert "uneven spread" in words(app)
    assert "with caution" in words(app)
    assert not app.success


def test_well_behaved_residuals_pass():
    assert len(open_page("residuals", example="synthetic", size=300).success) == 3


def test_five_rows_are_too_few_to_tell():
    assert words(open_page("residuals", example="loans")).count("too few rows to tell") == 3


def test_the_bins_can_be_changed():
    app = rerun(widget(open_page("residuals", example="engel"), "slider", "Bins").set_value(33))
    assert len(traces(app)[0]["y"]) == 33


def test_influential_rows_and_inflated_terms_are_named():
    outlier = open_page("residuals", example="anscombe", target="y3", features="x3")
    assert "Row 3 is influential" in words(outlier)
    assert "GNP, Year, Population" in words(open_page("residuals", example="longley"))


def test_a_row_of_leverage_one_leaves_the_others_plotted():
    content = (CASES / "models/single-row-category-leverage-one.csv").read_bytes()
    app = open_page("residuals", upload=content, features=["km", "mode"])
    assert "Row 4 has leverage 1" in words(app)
    assert len(app.get("plotly_chart")) == 4
