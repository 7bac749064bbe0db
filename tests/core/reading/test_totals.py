"""Summary rows go, and real rows stay."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import ReadOptions, read_table

SHOPS = "shop,staff,sales\nA,3,10.5\nB,5,20.25\nC,4,31\nD,9,18\nE,2,7\nF,7,40\n"
NUMBERS = "staff,sales\n3,10.5\n5,20.25\n4,31\n9,18\n2,7\n7,40\n"
DAYS = "day,sales\n" + "".join(f"2024-01-0{day},{day * day}\n" for day in range(1, 7))


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total,30,126.75",
        SHOPS + "TOTAL:,,127",
        SHOPS + "Total (all shops),30,126.75",
        SHOPS + "All shops,30,126.75",
        SHOPS + "Gesamt,30,126.75",
        SHOPS + "合计,30,126.75",
        SHOPS + "Total,5,126.75",
        SHOPS + "Grand total,12,50",
        SHOPS + ",30,126.75",
        SHOPS + ",,126.75",
        SHOPS + ",5,21.125",
        SHOPS + "Average,5,21.1",
        SHOPS + "Median,4.5,19.125",
        SHOPS + "Total,30,126.75\nMean,5,21.13\nSD,2.61,12.4\nMin,2,7\nMax,9,40\nn,6,6",
        SHOPS + "\nMax,9,40",
        SHOPS + "Total,30,126.75\n,,\nPrices include tax,,\nSource: tills",
        SHOPS.replace("\nA", "\nTotal,30,126.75\nA"),
        SHOPS.replace("\nD", "\nSubtotal,12,61.75\nD") + "Subtotal,18,65\nTotal,30,126.75",
        NUMBERS + "30,126.75",
        NUMBERS + ",126.75",
        NUMBERS + "Total,126.75",
        NUMBERS + "Mean,99",
        NUMBERS + "\n5,21.125",
        NUMBERS + "30,126.75\n5,21.125",
        DAYS + "Total,91",
    ],
)
def test_summary_rows_are_set_aside(text):
    table = read_table(text.encode())
    assert len(table.frame) == 6
    assert table.frame["sales"].sum() in (126.75, 91)
    assert table.set_aside and "left out because" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total,6,25",
        SHOPS + "Total Energies,30,900",
        SHOPS + "Max,9,40",
        SHOPS + "Min,2,7",
        SHOPS + "G,30,12",
        SHOPS + ",4,12",
        SHOPS + "Media,6,25",
        SHOPS.replace("C,", "Total,"),
        NUMBERS + "30,12",
        NUMBERS + "5,21.125",
        "x,y\n1,2\n2,4\n3,6",
        "x,y\n1,1\n1,1\n2,2\n4,4\n8,8\n16,16\n32,32",
        "x,y\n0,0\n0,1\n0,0\n1,0\n0,0\n1,1",
        "x,y\n-2,-4\n-1,-2\n1,2\n2,4\n0,0",
        "x,y\n0,1\n0,1\n0,1\n0,1e300\n0,-1e300\n1,0",
        "x,y\na,1\na,1\na,1\na,1e300\na,-1e300\nb,6.1e-05",
        "x,y\n0,70\n0,-30\n0,-40\n0,5000000001\n0,-5000000001\n1,0",
        "firm,rank,sales\nBP,1,50\nShell,2,70\nTotal,3,60",
        "firm,rank,sales\nBP,1,50\nShell,2,70\nTotal,3,60\nEni,4,20",
        "rating,y\nPoor,1\nAverage,2\nGood,3\nAverage,2",
        "rating,y\nPoor,1\nGood,3\nAverage,2",
        "name,y\nAnn,1\nBob,3\nCy,4\nMax,4",
        "film,y\nUp,1\nJaws,3\nHeat,5\nBig,3\nMean Girls,3",
    ],
)
def test_a_real_row_is_never_taken_for_a_total(text):
    table = read_table(text.encode())
    assert len(table.frame) == text.strip().count("\n")
    assert table.notes == ()


@pytest.mark.parametrize("last", ["G,5,21.125", "Total,90,500", "Total,26,112", "Average,7,21"])
def test_a_doubtful_last_row_stays_until_the_user_answers(last):
    content = (SHOPS + last).encode()
    table = read_table(content)
    (question,) = table.questions
    assert (len(table.frame), question.columns) == (7, ())
    answered = [read_table(content, ReadOptions(is_data=value)) for value, _ in question.choices]
    assert [(len(each.frame), each.questions) for each in answered] == [(7, ()), (6, ())]


def test_a_total_can_be_kept():
    table = read_table((SHOPS + "Total,30,126.75").encode(), ReadOptions(keep_rows=(8,)))
    assert table.frame.iloc[-1].tolist() == ["Total", 30, 126.75]
    assert table.set_aside == ()


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=2, max_size=9))
def test_small_numbers_lose_their_total_and_nothing_else(rows):
    text = "name,a,b\n" + "".join(f"p{at},{a},{b}\n" for at, (a, b) in enumerate(rows))
    total = f"Total,{sum(a for a, _ in rows)},{sum(b for _, b in rows)}"
    for content in (text, text + total):
        frame = read_table(content.encode()).frame
        assert list(zip(frame["a"], frame["b"], strict=True)) == rows
