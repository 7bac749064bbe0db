"""The files of tests/cases/ordinary.json give their reference fit, at once or after one answer."""

import json
from contextlib import suppress

import pytest

from core import InputError, ReadOptions, fit_linear, fit_logistic, read_table
from tests.support.data import CASES

ORDINARY = json.loads((CASES / "ordinary.json").read_bytes())


def figures(table, case):
    names = [case["target"], *case["features"]]
    target, *features = (table.frame.columns[n] if isinstance(n, int) else n for n in names)
    fit_model = fit_linear if case["family"] == "linear" else fit_logistic
    summary = fit_model(table.frame, target, features, counts=case.get("counts")).summary
    return {
        key: getattr(summary, key) for key in ("n_used", "r_squared", "deviance") if key in case
    }


@pytest.mark.parametrize("case", ORDINARY, ids=lambda case: case["file"])
def test_an_ordinary_file(case):
    table, found = read_table(CASES / case["file"]), []
    assert len(table.questions) <= case.get("may_ask", False)
    answers = [{each.field: value} for each in table.questions for value, _ in each.choices]
    for answer in answers or [{}]:
        with suppress(InputError):
            found.append(figures(read_table(CASES / case["file"], ReadOptions(**answer)), case))
    if case["outcome"] == "refuse":
        assert found == []
    else:
        assert any(each == pytest.approx({key: case[key] for key in each}) for each in found)
