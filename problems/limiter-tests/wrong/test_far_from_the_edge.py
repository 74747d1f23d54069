import pytest
from main import Throttle


def test_refuses_and_forgets():
    throttle = Throttle(1, 10)
    assert throttle.admit("ann", 0)
    assert not throttle.admit("ann", 1)
    assert throttle.admit("bob", 1)
    assert throttle.admit("ann", 100)
    assert Throttle(1, 10).admit("ann", 100)


def test_settings():
    with pytest.raises(ValueError):
        Throttle(1, 0)
