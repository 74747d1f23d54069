from main import Throttle


def test_remembers_the_time():
    throttle = Throttle(1, 10)
    throttle.admit("ann", 3)
    assert throttle._admitted == {"ann": [3]}
