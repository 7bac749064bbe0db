from concurrent.futures import ThreadPoolExecutor
from threading import Event

from pages._ui.shell.turns import Turns


def test_quick_turns_never_overlap():
    turns, log = Turns(longest_seconds=600), []

    def take(number):
        with turns.wait_for_one():
            log.append(number)
            Event().wait(0.002)
            log.append(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(take, range(24)))
    assert log[::2] == log[1::2]
    assert sorted(log[::2]) == list(range(24))


def test_a_turn_that_never_ends_does_not_hold_up_the_next():
    turns, order = Turns(longest_seconds=0.01), []
    with turns.wait_for_one():
        with turns.wait_for_one():
            order.append("next")
        order.append("slow")
    assert order == ["next", "slow"]


def test_whoever_asks_again_at_once_goes_behind_those_waiting():
    turns, order = Turns(longest_seconds=600), []

    def take(name):
        with turns.wait_for_one():
            order.append(name)

    with ThreadPoolExecutor(5) as pool:
        with turns.wait_for_one():
            for number in range(5):
                last = turns._last
                pool.submit(take, number)
                while turns._last is last:
                    Event().wait(0.001)
        take("newcomer")
    assert order == [0, 1, 2, 3, 4, "newcomer"]
