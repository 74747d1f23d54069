from main import Throttle


def test_admits():
    throttle = Throttle(2, 10)
    assert throttle.admit("ann", 0)
    assert throttle.admit("ann", 1)
