"""Lags and test sets follow time within each series, and keep groups whole."""

import io
import json
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate, fit_linear
from core.export import (
    Preparation,
    open_workspace,
    plain_file,
    reproduction_of,
    rows_in_use,
    steps_taken,
    zipped,
)
from core.reading import read_table
from core.steps import Derive, HoldBack, Keep, OrderChoice, Rename, prepare, step_code
from core.tables import Edits, ReadOptions, apply_what_fits
from tests.support.data import as_csv

FILES = Path(__file__).with_name("files")
_rng = np.random.default_rng(0)
PANEL = pd.DataFrame(
    [(firm, year) for firm in "ABC" for year in range(2010, 2018)], columns=["firm", "year"]
)
PANEL["x"] = 100 * pd.factorize(PANEL.firm)[0] + (PANEL.year - 2000.5) ** 2
PANEL["y"] = _rng.normal(size=24)
PANEL = PANEL.sample(frac=1, random_state=1, ignore_index=True)
PUPILS = pd.DataFrame({"school": np.repeat([f"S{n}" for n in range(12)], 5)})
PUPILS["y"] = np.repeat(_rng.normal(0, 5, 12), 5) + _rng.normal(size=60)
LAG = Derive("z", "lag(x)")


def prepared(frame, *steps, hold_back=HoldBack(), excluded=(), **named):  # noqa: B008
    table = read_table(as_csv(frame))
    edited = apply_what_fits(table, Edits(excluded_rows=excluded))
    return prepare(edited, steps, hold_back, len(frame), OrderChoice(**named, unedited=table))


def last_years(rows, among=PANEL):
    """Each row's x of the year before, looked up by hand."""
    known = {(each.firm, each.year): each.x for each in among.itertuples()}
    return [known.get((each.firm, each.year - 1), np.nan) for each in rows.itertuples()]


@pytest.mark.parametrize(
    ("name", "slope", "n_used", "words"),
    [
        ("newest-first", 3.07920, 23, "in order of date"),
        ("firms-by-year", 2.00215, 24, "in order of year, within each firm"),
    ],
)
def test_the_order_is_found_and_said(name, slope, n_used, words):
    found = prepared(pd.read_csv(FILES / f"{name}.csv"), LAG)
    fit = fit_linear(found.table.frame, "y", ["z"])
    assert (fit.estimates[1], fit.summary.n_used) == (pytest.approx(slope, abs=1e-5), n_used)
    assert found.plan.words_of(0) == f"z = lag(x), {words}"


def test_each_function_runs_along_its_own_series():
    within = PANEL.sort_values("year").groupby("firm")
    for formula, theirs in {
        "lag(x, 2)": within.x.shift(2),
        "lag(x, -1)": within.x.shift(-1),
        "diff(x)": within.x.diff(),
        "cumsum(x)": within.x.cumsum(),
    }.items():
        ours = evaluate(PANEL.set_axis([7] * 24), formula, time="year", cluster="firm")
        np.testing.assert_allclose(ours, theirs.sort_index())
    assert evaluate(PANEL, "lag(firm)").isna().equals(PANEL.year == 2010)


@pytest.mark.parametrize(
    "found",
    [
        lambda: prepared(PANEL[PANEL.year != 2013], LAG),
        lambda: prepared(PANEL, LAG, excluded=(0, 5)),
        lambda: prepared(PANEL, Keep("year % 2 == 0"), LAG),
        lambda: prepared(PANEL, Keep("year % 2 == 0"), Derive("n", "year - 9"), LAG, time="n"),
    ],
)
def test_a_lag_jumps_no_gap(found):
    rows = found().table.frame
    np.testing.assert_allclose(rows.z, last_years(rows, rows))


def test_an_excluded_row_is_a_gap_among_irregular_times_and_with_none():
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta([0, 11, 28, 33, 58, 99], "D")
    frame = pd.DataFrame({"g": [*"ababab"], "x": [1.0, 2, 3, 4, 5, 6]})
    for table, named, expected in (
        (frame.assign(date=days), {}, [np.nan, 1, np.nan, 4, 5]),
        (frame, {}, [np.nan, 1, np.nan, 4, 5]),
        (frame, {"cluster": "g"}, [np.nan, np.nan, 2, np.nan, 4]),
    ):
        found = prepared(table, LAG, excluded=(2,), **named)
        np.testing.assert_allclose(found.table.frame.z, expected)


def test_repeated_times_are_named_until_one_is_excluded():
    twice = pd.concat([PANEL, PANEL.query("firm == 'B' and year == 2012")])
    assert "More than one row has firm = B and year = 2012" in prepared(twice, LAG).failure
    assert not prepared(twice, LAG, excluded=(24,)).failure
    with pytest.raises(InputError, match="no column yr"):
        evaluate(PANEL, "lag(x)", time="yr")


def test_a_dismissed_time_is_not_passed_over_in_silence():
    found = prepared(PANEL, LAG, time="(none)")
    np.testing.assert_allclose(found.table.frame.z, PANEL.x.shift())
    assert "not year, since the time" in found.table.notes[0]
    assert not prepared(PANEL, LAG, time="(row order)").table.notes


def test_new_rows_join_their_series():
    steps = Rename("year", "n"), LAG, Rename("n", "when")
    past = PANEL[PANEL.year < 2016]
    plan, source = prepared(past, *steps, time="when").plan, read_table(as_csv(past)).frame
    for new in (PANEL[PANEL.year > 2013], PANEL[PANEL.year > 2015].sort_values("year")):
        np.testing.assert_allclose(plan.replay(new, ["z"], source, True).z, last_years(new))
    undated = plan.replay(new.drop(columns="year"), ["z"], source, True)
    np.testing.assert_allclose(undated.z, last_years(new))
    with pytest.raises(InputError, match="no column firm"):
        plan.replay(new.drop(columns="firm"), ["z"], source, True)


def test_the_script_follows_the_same_order_through_a_second_file(tmp_path, monkeypatch):
    second = HoldBack("file", file=read_table(as_csv(PANEL[20:])))
    found = prepared(PANEL[:20], LAG, hold_back=second, excluded=(3,))
    rows = pd.concat([found.table.frame, found.test])
    np.testing.assert_allclose(rows.z, last_years(rows, rows))
    fit = fit_linear(found.table.frame, "y", ["z"])
    files = reproduction_of(fit, None, Preparation(found.start, steps_taken(found.plan, 20))).files
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    np.testing.assert_allclose(runpy.run_path(tmp_path / "steps.py")["data"].z, rows.z)


@pytest.mark.parametrize("excluded", [(), (4,)])
def test_an_excerpt_carries_the_time_and_the_series(excluded):
    table, last = read_table(as_csv(PANEL.assign(unused=1.5))), HoldBack("last")
    edited = apply_what_fits(table, Edits(excluded_rows=excluded))
    part = rows_in_use(edited, [LAG], last, 24, ["y"], OrderChoice(unedited=table))
    content, options, _ = plain_file(part.table.frame[part.columns_for("yz")], ReadOptions())
    given = read_table(content, options)
    theirs = prepare(given, part.steps, part.hold_back, len(given.frame))
    ours = prepared(PANEL, LAG, hold_back=last, excluded=excluded)
    assert "unused" not in given.frame
    np.testing.assert_allclose(theirs.table.frame.z, ours.table.frame.z)
    np.testing.assert_allclose(theirs.test.z, ours.test.z)


def test_the_last_rows_are_the_latest_of_every_series():
    ended_early = PANEL.query("firm != 'C' or year < 2015")
    test = prepared(ended_early, hold_back=HoldBack("last", last=4)).test
    assert dict(zip(test.firm, test.year, strict=True)) == {"A": 2017, "B": 2017, "C": 2014}
    assert len(test) == 3


def test_a_random_share_takes_whole_groups_unless_they_are_dismissed_or_not_sought():
    def held(named=None, **hold_back):
        return prepared(PUPILS, hold_back=HoldBack("share", **hold_back), cluster=named).test

    for test in (held(), held("school", seeks_groups=False)):
        assert [*test.groupby("school", observed=True).size()] == [5, 5, 5]
    assert {*held(seed=1).school} != {*held().school}
    fewer = prepared(PUPILS[::-1], hold_back=HoldBack("share"), excluded=(0, 9, 14, 20)).test
    assert {*fewer.school} == {*held().school}
    by_row = sorted(np.argsort(np.random.default_rng(0).random(60))[:15])
    for test in (held("(none)"), held(seeks_groups=False), held("school", takes_groups=False)):
        assert [*test.index] == by_row


def opened(frame, **choices):
    """A workspace as version 3 wrote it."""
    made = {name: [text] for name, text in choices.items()}
    manifest = {"format": "slopewise workspace", "version": 3, "upload": "a.csv", "choices": made}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("workspace.json", json.dumps(manifest))
        archive.writestr("data", as_csv(frame))
    return open_workspace(buffer.getvalue())


def test_earlier_work_keeps_its_random_rows_and_says_what_has_changed():
    work = opened(PUPILS, test="share")
    assert (work.choices["test_groups"], work.notes) == (["false"], ())
    step, test = opened(PANEL, step=step_code(LAG), test="last").notes
    assert "in order of year, within each firm" in step and "the latest by year" in test
    in_order = PANEL[PANEL.firm == "A"].sort_values("year")
    assert not opened(in_order, step=step_code(LAG), test="last").notes
    repeated = opened(pd.concat([in_order, in_order[-1:]]), step=step_code(LAG))
    assert repeated.choices["time"] == ["(none)"] and "file’s order" in repeated.notes[0]
