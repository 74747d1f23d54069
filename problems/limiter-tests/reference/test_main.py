import pytest
from main import Throttle


def answers(throttle: Throttle, *times: int) -> list[bool]:
    return [throttle.admit("ann", now) for now in times]


def test_admits_up_to_the_limit() -> None:
    assert answers(Throttle(2, 10), 0, 0, 0) == [True, True, False]


def test_users_are_apart() -> None:
    throttle = Throttle(1, 10)
    assert throttle.admit("ann", 0)
    assert throttle.admit("bob", 0)


def test_throttles_are_apart() -> None:
    first, second = Throttle(1, 10), Throttle(1, 10)
    assert first.admit("ann", 0)
    assert second.admit("ann", 0)


@pytest.mark.parametrize(("limit", "window"), [(0, 10), (1, 0)])
def test_refuses_settings_below_one(limit: int, window: int) -> None:
    with pytest.raises(ValueError):
        Throttle(limit, window)


def test_a_request_counts_for_exactly_the_window() -> None:
    assert answers(Throttle(1, 10), 0, 9, 10) == [True, False, True]


def test_the_window_slides() -> None:
    assert answers(Throttle(2, 10), 0, 9, 10, 11) == [True, True, True, False]


def test_waits_for_the_oldest_request() -> None:
    throttle = Throttle(2, 10)
    answers(throttle, 0, 4)
    assert throttle.wait_time("ann", 5) == 5


def test_asking_is_free() -> None:
    throttle = Throttle(1, 10)
    assert throttle.wait_time("ann", 0) == 0
    assert throttle.admit("ann", 0)
