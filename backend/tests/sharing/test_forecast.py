from math import inf

from pmemdash.sharing.forecast import Booking, Turn, play


def starts(turns, busy=(), bookings=()):
    made = [Turn(frozenset(machines), person, takes, takes) for machines, person, takes in turns]
    play(made, dict(busy), bookings)
    return [turn.start for turn in made]


def test_a_run_on_two_machines_is_not_passed_on_the_free_one():
    assert starts([("ab", 1, 10), ("b", 1, 5), ("c", 1, 5)], {"a": 100}) == [100, 110, 0]


def test_short_runs_and_the_holders_go_before_one_that_does_not_fit():
    turns = [("a", 1, 80), ("a", 1, 30), ("a", 2, 500)]
    assert starts(turns, bookings=[Booking("a", 2, 50, 200)]) == [530, 0, 30]


def test_nothing_is_promised_behind_an_unknown_end():
    assert starts([("a", 1, inf), ("a", 1, 5), ("b", 1, 5)], bookings=[Booking("b", None, 0, inf)]) == [0, inf, inf]
