import pytest
from main import Throttle


@pytest.fixture
def full() -> Throttle:
    """Ann has used both of her requests, at 100 and at 103."""
    throttle = Throttle(2, 5)
    assert throttle.admit("ann", 100)
    assert throttle.admit("ann", 103)
    return throttle


def test_a_refusal_costs_nothing(full: Throttle) -> None:
    assert not full.admit("ann", 104)
    assert full.admit("ann", 105)


def test_places_come_free_one_at_a_time(full: Throttle) -> None:
    assert full.admit("ann", 105)
    assert not full.admit("ann", 106)


def test_others_are_not_affected(full: Throttle) -> None:
    assert full.admit("bob", 104)
    assert Throttle(2, 5).admit("ann", 104)


def test_wait_time(full: Throttle) -> None:
    assert full.wait_time("ann", 104) == 1
    assert full.wait_time("ann", 105) == 0
    assert full.admit("ann", 105)


def test_bad_settings() -> None:
    with pytest.raises(ValueError):
        Throttle(0, 5)
    with pytest.raises(ValueError):
        Throttle(2, 0)
