"""The manual's tables of link parameters say what is declared, and a model needs no widget."""

import re

import pytest

from core import Log, read_table
from core.design.spec import model_spec
from pages._ui.state import as_text
from pages._ui.state.address import NOT_CHOICES
from pages._ui.state.model import Offer
from pages._ui.state.settings import SETTINGS
from tests.support.server import ROOT


def documented():
    """Each name in a `Name` column of the one reference, with its row."""
    for table in re.findall(
        r"(?m)(?:^\|.*\n)+", (ROOT / "docs/reference/links.md").read_text("utf-8")
    ):
        head, _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        at = head.index("Name")
        for row in rows:
            for name in re.findall(r"`([^`]+)`", row[at]):
                yield name, " ".join(row[at + 1 :])


MANUAL = dict(documented())


def test_the_manual_lists_exactly_the_declared_names():
    assert set(MANUAL) - set(NOT_CHOICES) == set(SETTINGS)


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_the_manual_gives_its_options_and_limits(setting):
    row = MANUAL[setting.name]
    for option in setting.options or ():
        assert re.search(rf"`{re.escape(as_text(option))}`|\b{option}\b(?!`)", row)
    ranges = re.findall(r"(−?\d[\d,.]*) to (\d[\d,.]*\d|\d)", row)
    if setting.limits and ranges:
        numbers = [
            tuple(float(end.replace(",", "").replace("−", "-")) for end in each) for each in ranges
        ]
        assert setting.limits in numbers
    assert set(setting.outdates.split()) <= set(SETTINGS)


def test_a_model_is_built_from_choices_alone():
    made = {
        "target": ["Sex"],
        "features": ["Species", "Body mass (g)", "Sex"],
        "form.Body mass (g)": ["log"],
        "degree": ["ninety"],
        "log_target": ["true"],
        "interactions": ['["Species","Body mass (g)"]', '["Species","Year"]'],
    }
    before = {name: list(values) for name, values in made.items()}
    assert Offer(read_table(ROOT / "data" / "penguins.csv"), made).spec == model_spec(
        "Sex",
        ["Species", "Body mass (g)"],
        forms={"Body mass (g)": Log()},
        interactions=[("Species", "Body mass (g)")],
        family="logistic",
        positive="male",
    )
    assert made == before


@pytest.mark.parametrize(("counts", "family"), [("n", "logistic"), ("(none)", "linear")])
def test_four_counted_rows_of_two_classes_start_as_they_would_written_out(tmp_path, counts, family):
    path = tmp_path / "two-by-two.csv"
    path.write_text("x,y,n\n0,0,12000000\n0,1,4000000\n1,0,6000000\n1,1,12000000\n")
    made = {"target": ["y"], "features": ["x"], "counts": [counts]}
    assert Offer(read_table(path), made).spec.family.name == family
