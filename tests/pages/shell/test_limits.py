"""Long work asks first and can be stopped, and the server's budget for uploads holds."""

import gc
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Barrier
from unittest.mock import Mock

import pytest

from core import fit_linear, fit_logistic
from core.lazy import cached_property
from core.progress import watched, watching
from pages._ui.state import budget, progress
from tests.support.data import as_csv, example
from tests.support.pages import data_set, open_page, rerun, widget, words


@pytest.fixture
def slow_machine(monkeypatch):
    """Each report of progress is heard, and finds that 0.01 s of work has been done."""
    wall, own = count(0, 0.2), count(0, 0.01)
    monkeypatch.setattr(progress, "monotonic", lambda: next(wall))
    monkeypatch.setattr(progress, "thread_time", lambda: next(own))


def buttons(app):
    return [each.label for each in app.button]


def test_long_work_gives_its_estimate_and_waits_for_each_new_setting(slow_machine):
    app = open_page("descent", example="engel", steps=3000, rate=0.00001234)
    assert re.search("would take about 3[05] seconds", words(app))  # 3,000 steps of 0.01 s
    rerun(widget(app, "button", "Run it").click())
    assert "Run it" not in buttons(app)
    app.session_state["choices"]["steps"] = ["1500"]
    assert "would take about 15 seconds" in words(rerun(app))


@pytest.mark.parametrize(
    "work",
    [
        lambda: fit_linear(example("engel"), "Food spending", ["Income"]),
        lambda: fit_logistic(
            example("engel").eval("rich = Income > 900"), "rich", ["Food spending"]
        ),
    ],
)
def test_a_watcher_can_stop_a_fit_and_leaves_later_ones_alone(work):
    def stop(share):
        raise KeyboardInterrupt

    before = work().estimates
    with watching(lambda: stop), pytest.raises(KeyboardInterrupt):
        work()
    assert work().estimates == pytest.approx(before)


def test_a_full_server_refuses_a_new_upload_until_room_is_freed(monkeypatch):
    first, second = (as_csv(example("engel").iloc[start:]) for start in (0, 1))
    monkeypatch.setattr(budget, "_held", type(budget._held)())
    monkeypatch.setenv("SLOPEWISE_UPLOADS_MB", str(1.5 * len(first) / 1e6))
    holder, refused = open_page("fit", upload=first), open_page()
    rerun(refused.sidebar.file_uploader[0].set_value(("b.csv", second, "text/csv")))
    assert "has no room" in words(refused)
    assert "b.csv" not in data_set(refused)
    assert data_set(rerun(holder)) == "↑ mine.csv"
    holder.session_state["work"].files.clear()
    del holder
    gc.collect()
    assert data_set(open_page("fit", upload=second)) == "↑ mine.csv"


def test_an_outer_loop_is_heard_above_a_busy_inner_one(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress, "thread_time", lambda: now[0])
    with watching(progress.Watch(Mock, False)), pytest.raises(progress.TooLong) as long:
        for _ in watched(range(100), 100):
            for _ in watched(range(3)):
                now[0] += 0.15
            list(watched(range(1)))
    assert long.value.seconds == pytest.approx(45)


def test_two_sessions_can_work_out_the_same_property_at_once():
    both_inside = Barrier(2, timeout=20)

    class Result:
        @cached_property
        def place(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda each: each.place, [Result(), Result()])) == [0, 1]
