import io
import json
import zipfile

import pytest

from core import read_table
from core.export import open_workspace
from core.export.as_read import options_and_edits
from core.tables import apply_what_fits, in_order

NATURAL = [
    "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree|Don’t know",
    "disagree|somewhat disagree|neutral|somewhat agree|agree",
    "Very dissatisfied|Dissatisfied|Satisfied|Very satisfied",
    "Never|Rarely|Sometimes|Often|Always",
    "very_low|low|medium|high",
    "Low|Lower-middle|Upper-middle|High",
    "Poor|Fair|Good|Very good|Excellent",
    "Not at all useful|Slightly useful|Useful|Extremely useful",
    "Not at all|Slightly|Moderately|Very|Extremely",
    "None|1–2|3–5|6–10|11–20|21–50|More than 50",
    "0|1|2-4|5-9|10 or more",
    "Under 18|18-24|25 to 64|65+|Prefer not to say",
    "<$5,000|$5,000-$24,999|$25k-$100k|>$100k",
    "Less than 6 months|6-12 months|1-2 years|3-10 years|Over 10 years",
    "(-5, 0]|(0, 5]|(5, 10]|(10, 15]",
    # No scale holds all of these, so they go by value and then by the alphabet.
    "2|10|apple|Banana",
    "Agree|Bus|Disagree",
    "L|M|S",
    "10-12 Mill Lane|2-4 High Street",
    "no|yes",
]


@pytest.mark.parametrize("order", NATURAL)
def test_answers_come_in_their_natural_order(order):
    levels = order.split("|")
    assert in_order(reversed(levels)) == in_order(sorted(levels)) == levels


def reopened(version, **choices):
    rows = (f"{x},{('low', 'medium', 'high')[x % 3]}" for x in range(12))
    content = "\n".join(["x,risk", *rows]).encode()
    manifest = {"format": "slopewise workspace", "version": version, "upload": "a.csv"}
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("workspace.json", json.dumps(manifest | {"choices": choices}))
        archive.writestr("data", content)
    made = open_workspace(saved.getvalue()).choices
    table = apply_what_fits(read_table(content), options_and_edits(made)[1])
    return list(table.frame["risk"].cat.categories), made.get("family")


def test_saved_work_keeps_its_baseline_and_its_modelled_class():
    assert reopened(5, target=["risk"]) == (["low", "medium", "high"], None)
    assert reopened(4, target=["risk"]) == (["high", "low", "medium"], ["logistic"])
    rebased = json.dumps({"baselines": [["risk", "medium"]]})
    assert reopened(4, target=["x"], edits=[rebased]) == (["medium", "high", "low"], None)
