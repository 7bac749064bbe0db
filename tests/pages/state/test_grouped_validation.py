"""With no choice made, the pages validate on people that the fit has not seen."""

import pandas as pd

from tests.support.data import CASES, as_csv
from tests.support.pages import metrics, open_page, plain, words

PEOPLE = pd.read_csv(CASES / "groups" / "repeated-people.csv")


def test_repeated_people_predict_nothing_and_the_column_stays_text():
    app = open_page("fit", as_csv(PEOPLE.rename(columns={"person": "*Person*"})))
    assert metrics(app)["Cross-validated R²"] == "−1.7338"
    (meaning,) = (each.help for each in app.metric if "Cross-validated" in plain(each.label))
    assert r"leaving out one \*Person\* at a time" in meaning


def test_the_search_advises_no_feature():
    app = open_page("compare", as_csv(PEOPLE), compare="select")
    assert "So choose size 0: no feature at all" in words(app)


def test_the_bootstrap_page_withholds_what_rests_on_one_person():
    upload = as_csv(PEOPLE.assign(treated=1.0 * (PEOPLE.person == "P03")))
    app = open_page("sampling", upload, target="y", features="treated", sampling="bootstrap")
    assert "treated rests on a single group" in words(app)
