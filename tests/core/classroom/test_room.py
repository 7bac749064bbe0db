"""A room's activities against statsmodels and simulation, and its rules."""

import io
import json
import time

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.classroom import (
    MOST_ROOMS,
    MOST_STUDENTS,
    BeTheData,
    DrawASample,
    GuessTheLine,
    Hall,
    Measurement,
    Poll,
    as_json,
    results_of,
)
from core.export import to_csv

BODY = BeTheData((Measurement("Height (cm)", 100, 220), Measurement("=Steps", 0, 30_000)))
GAME = GuessTheLine("x", "y", (1.0, 2, 4, 5, 8), (2.0, 1, 5, 4, 9))
CHOICE = Poll.typed("Which?", "Up; *Down; =1+1")
ACTIVITIES = [BODY, GAME, DrawASample(), CHOICE, Poll.typed("How much?", "0,37")]


def opened(activity, hall=None):
    hall = hall or Hall()
    secret = hall.open()
    room = hall.room_of(secret)
    room.start(activity)
    return room, secret


def answer(room, token, *sent):
    room.answer(room.admit(token), room.current_id, [*sent])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["172,5", " 9000 "], (172.5, 9000)),
        (["172 cm", "12 000"], (172, 12000)),
        (["1.72", "1"], "from 100 to 220"),
        (["172", "1,500"], "two ways"),
        (["5 ft", "1"], "plain number"),
        (["inf", "1"], "from 100 to 220"),
        (["<b>", "1"], "plain number"),
        (["172"], "another activity"),
    ],
)
def test_a_row_is_read_as_it_is_typed_or_sent_back(typed, meant):
    if isinstance(meant, str):
        with pytest.raises(InputError, match=meant):
            BODY.read(typed)
    else:
        assert BODY.read(typed) == meant


JSON = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists)


@given(st.sampled_from(ACTIVITIES), st.lists(JSON, max_size=3))
def test_whatever_is_sent_is_refused_or_can_be_shown(activity, sent):
    room, _ = opened(activity)
    try:
        answer(room, "a", *sent)
    except InputError:
        assert not room.current.sent
    room.reveal(room.current_id)
    json.dumps([room.current.screen, room.current.own_screen(room.admit("a"))], allow_nan=False)


def test_a_guess_has_its_own_rss_and_descent_passes_each_in_turn():
    room, _ = opened(GAME)
    room.rehearse(room.current_id, 30)
    answers, theirs = room.current.answers, sm.OLS(GAME.y, sm.add_constant(GAME.x)).fit()
    table, chase = GAME.table(answers), GAME.chase(answers)
    misses = GAME.y - table.intercept.to_numpy()[:, None] - np.outer(table.slope, GAME.x)
    assert table.RSS.to_numpy() == pytest.approx((misses**2).sum(axis=1))
    assert GAME.rss(GAME.best) == pytest.approx(theirs.ssr)
    assert chase.losses[0] > table.RSS.max() and chase.losses[-1] == pytest.approx(theirs.ssr, 0.02)
    assert (np.diff(chase.passed_at[np.argsort(-table.RSS.to_numpy())].clip(max=99)) >= 0).all()
    flat = GAME.table({"a": (0.5, 0.5)}).iloc[0]
    assert [flat.intercept, flat.slope] == pytest.approx([5, 0])


def test_one_interval_in_twenty_misses_and_each_is_statsmodels():
    activity = DrawASample(seed=3)
    table = activity.table({f"student {at}": () for at in range(4_000)})
    assert table["holds the truth"].mean() == pytest.approx(0.95, abs=0.012)
    assert table.slope.std() == pytest.approx(activity.slope_sd, rel=0.04)
    theirs = sm.OLS(activity.sample_of("student 7"), sm.add_constant(activity.world.x)).fit()
    assert table.loc["student 7", ["lower", "upper"]].tolist() == pytest.approx(
        theirs.conf_int()[1]
    )


def test_a_student_has_one_vote_which_is_hidden_until_it_is_closed():
    room, _ = opened(CHOICE)
    for token, choice in (("a", 0), ("b", 1), ("a", 1)):
        answer(room, token, choice)
    assert CHOICE.votes(room.current.answers) == [0, 2, 0]
    assert room.current.screen == opened(CHOICE)[0].current.screen | {"round": room.current_id}
    room.reveal(room.current_id)
    assert "“Down”, which 2 of 2 chose" in room.current.screen["words"]
    with pytest.raises(InputError, match="too late"):
        answer(room, "a", 0)


def test_a_dropped_row_stays_out_and_the_results_keep_text_as_text():
    room, _ = opened(BODY)
    answer(room, "a", 170, 5)
    answer(room, "b", 219, 6)
    room.drop(room.current_id, [room.admit("b")])
    answer(room, "b", 218, 6)
    assert [*room.current.answers.values()] == [(170, 5)]
    room.start(CHOICE)
    answer(room, "b", 2)
    room.rehearse(room.current_id, 1)
    table = pd.read_csv(io.BytesIO(to_csv(results_of(room))))
    assert table[["student", "simulated", "dropped"]].to_numpy().tolist() == [
        ["Student 1", 0, 0],
        ["Student 2", 0, 1],
        ["Student 2", 0, 0],
        ["Simulated 1", 1, 0],
    ]
    assert table["answer"][2] == "'=1+1" and table["'=Steps"][0] == 5


def test_only_its_secret_brings_a_room_back_under_its_code():
    room, secret = opened(BODY)
    for activity in ACTIVITIES:
        room.start(activity)
        room.rehearse(room.current_id, 3)
    answer(room, "a", "1e-3")
    room.lock(True)
    restarted, kept = Hall(), as_json(room)
    assert restarted.bring_back("another secret", kept).code != room.code
    back = restarted.bring_back(secret, kept)
    assert back.code == room.code and results_of(back).equals(results_of(room))
    assert back.admit("a") == room.admit("a")
    with pytest.raises(InputError, match="locked"):
        back.admit("b")
    for damaged in ("", "[]", kept.replace('"lowest":100', '"lowest":"x"'), kept[:-9]):
        with pytest.raises(InputError, match="damaged"):
            Hall().bring_back(secret, damaged)


def test_each_limit_refuses(monkeypatch):
    hall = Hall()
    room, secret = opened(CHOICE, hall)
    for at in range(MOST_STUDENTS):
        room.admit(str(at))
    with pytest.raises(InputError, match="full"):
        room.admit("late")
    for _ in range(20):
        with pytest.raises(InputError, match="No room"):
            hall.find("000000", "", "here")
    with pytest.raises(InputError, match="Too many"):
        hall.find(room.code, "", "here")
    assert (
        hall.find("", room.key, "here") is hall.find(f" {room.code.lower()}", "", "there") is room
    )
    with pytest.raises(InputError, match="limit"):
        for _ in range(MOST_ROOMS):
            hall.open()
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3 * 3600)
    hall.sweep()
    assert not hall.holds(room) and hall.bring_back(secret, as_json(room)).code == room.code
    monkeypatch.setattr(time, "time", lambda: now + 13 * 3600)
    with pytest.raises(InputError, match="expired"):
        Hall().bring_back(secret, as_json(room))
