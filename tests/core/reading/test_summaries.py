"""Summaries in the shapes that spreadsheets give them, and the real rows that resemble them."""

import numpy as np
import pytest

from core import read_table
from core.reading.layout.agreement import compare

TEMP, CUPS = [21, 25, 19, 30, 27, 23, 18], [130, 152, 118, 171, 166, 149, 101]
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
NORTH, SOUTH = "a,1,20\nb,4,31\nc,3,12\n", "d,5,22\ne,7,41\nf,2,17\n"
FIVE = "Al,3.1,5\nBo,4,9\nCy,5,7\nDi,2,6\nEd,6,8\n"


def week(labels=DAYS):
    return "".join(f"{a},{b},{c}\n" for a, b, c in zip(labels, TEMP, CUPS, strict=True))


def read(rows):
    return read_table(f"name,x,y\n{rows}".encode())


def pairs(table):
    return table.frame[["x", "y"]].to_numpy().tolist()


def pairs_in(rows):
    return [[float(cell) for cell in line.split(",")[1:]] for line in rows.split("\n") if line]


@pytest.mark.parametrize(
    "foot",
    [
        "Mean,23.29,141\nSD,4.35,25.5\nRange,12,70\nCV,0.19,0.18",
        "Mean,23.29,141\nMedian,23,149\nMode,21,130\nSkew,0.3,-0.5",
        "n,7,7\nQ1,20,124\nQ3,26,159\nMean,23.29,141",
        "Min,18,101\nMax,30,171",
        "\nSkew,0.3,-0.5\nMean,23.29,141",
        "Mean,23.29,141\nSE,1.64,9.65",
        *(f"{label},23.3,987" for label in ("Summary", "Total/Average", "All days", "", "Week")),
        "World,163,987",
        "Ukupno,,987",
        "Total,163,987\nPer day,23.29,141",
        "Total,163,987\nAverage,23.29,141\nTarget,25,1000",
        "Total,163,987\nLast week,150,900\n% of target,90,85",
        "Total,163,987\n\nSlope,5.7,\nIntercept,8.1,",
        "\nSlope,5.7,\nIntercept,8.1,\nR2,0.93,",
        *(f"{label},23.3,141" for label in ("Ave", "Ø", "Mittel", "Weekly avg.", "Avg/day")),
    ],
)
def test_the_foot_goes_and_the_week_stays(foot):
    table = read(week() + foot)
    assert pairs(table) == pairs_in(week())
    assert len(table.set_aside) == sum(map(bool, foot.split("\n")))


@pytest.mark.parametrize(
    "head", ["Average,23.29,141", "World,163,987", "Total,163,987\nMean,23.3,141"]
)
def test_a_summary_may_come_first(head):
    assert pairs(read(f"{head}\n{week()}")) == pairs_in(week())


def test_a_sum_and_a_mean_under_dates_or_after_a_gap():
    dated = week([f"2024-01-0{day}" for day in range(1, 8)])
    assert pairs(read(dated + ",23.3,987")) == pairs_in(week())
    bare = "x,y\n" + week([""] * 7).replace("\n,", "\n")[1:] + "\n23.3,987"
    assert pairs(read_table(bare.encode())) == pairs_in(week())


@pytest.mark.parametrize(
    "rows",
    [
        f"{NORTH},8,63\n{SOUTH},14,80\nTotal,22,143",
        f"{NORTH}N Ergebnis,8,63\n{SOUTH}S Ergebnis,14,80\nGesamtergebnis,22,143",
        f"{NORTH}Sever,8,63\n{SOUTH}Jug,14,80\nUkupno,22,143",
        f"{NORTH}N Total,2.67,63\n{SOUTH}S Total,4.67,80\nGrand Total,3.67,143",
        f"{NORTH}N Average,2.67,21\n{SOUTH}S Average,4.67,26.67\nGrand Average,3.67,23.83",
        f"{NORTH}Total,8,63\nMean,2.67,21\n{SOUTH}Total,14,80\nMean,4.67,26.67",
        f"{NORTH}Total,8,63\n{SOUTH}Total,14,80\nGrand Total,22,143\nTarget,20,150",
        f"{NORTH}North Total,8,63\n{SOUTH}",
        f"a,1,20\nA Total,1,20\n{NORTH[7:]}{SOUTH}B Total,21,123\nGrand Total,22,143",
        f"North,8,63\n{NORTH}South,14,80\n{SOUTH}Grand Total,22,143",
        f"North,8,63\n{NORTH}South,14,80\n{SOUTH}",
        f"North,8,63\n{NORTH}West,5,22\nd,5,22\nSouth,9,58\n{SOUTH[7:]}Grand Total,22,143",
    ],
)
def test_group_rows_go_and_their_members_stay(rows):
    assert pairs(read(rows)) == pairs_in(NORTH + SOUTH)


@pytest.mark.parametrize(
    "rows",
    [
        FIVE + "Media,9.4,7",
        FIVE + "Park Ave,4.0,7",
        FIVE + "Social Media,4,11.5",
        *(f"{FIVE}\n{label},1,3" for label in ("SE", "SD", "N", "Max", "R2")),
        FIVE + "\nSlope,1,3\nSlope,2,8\n\nValley,4,4",
        "Win,1,2\nSpr,2,3\nSum,3,5\nAut,4,8\nWin,2,9\nSpr,3,1\nSum,9,18\nAut,4,4",
        "a,1,2\nb,2,3\nc,3,5\nd,5,8\ne,8,13\nf,13,21\ng,21,34\nh,34,55\ni,55,89",
        "a,3,7\nb,3,7\nc,5,11\nd,5,11\ne,8,2\nf,8,2",
    ],
)
def test_real_rows_stay(rows):
    assert pairs(read(rows)) == pairs_in(rows)


def test_one_lucky_sum_does_not_make_groups():
    sizes = [1, 2, 3, 3, 3, 4, 4, 5, 6, 6, 8, 8, 8, 9, 14, 20, 24, 24, 39, 185]
    text = "name,y\n" + "".join(f"p{at},{size}\n" for at, size in enumerate(sizes))
    assert read_table(text.encode()).frame["y"].tolist() == sizes


def test_data_added_below_a_total_stays_with_a_question():
    plots = week([f"Plot {number}" for number in range(1, 8)])
    table = read(plots + "Total,163,987\nPlot 8,20,120")
    assert pairs(table) == [*pairs_in(plots), [20, 120]]
    assert "line 10, “Plot 8, 20, 120”, data? It comes after a summary" in table.questions[0].text


def test_a_subtotal_that_does_not_add_up_is_named():
    table = read(f"{NORTH}N Total,8,63\n{SOUTH}S Total,99,99\n{NORTH}E Total,8,63")
    assert "“S Total, 99, 99”, data? It is labelled like a subtotal" in table.questions[0].text


def test_random_tables_lose_their_sums_and_nothing_else():
    random = np.random.default_rng(0)
    for _ in range(30):
        values = random.integers(20, 200, (random.integers(7, 30), 2))
        rows = "".join(f"p{at},{x},{y}\n" for at, (x, y) in enumerate(values))
        foot = f"Everyone,{values[:, 0].mean():.1f},{values[:, 1].sum()}"
        assert pairs(read(rows)) == pairs(read(rows + foot)) == values.tolist()


def test_far_values_that_cancel_add_no_evidence_that_a_row_is_a_total():
    """Among values from −2 to 5, a real 4 is nothing like one in a billion."""
    above = np.array([1e9, -1e9, 5, -2, 1, 2, -1, -1])
    found = compare(iter([(4.0, "4", above)]), "total")
    assert found.sums == 1
    assert 1 / 50 < 10**-found.surprise < 1 / 5
