"""Starts every source of random numbers from the seed, without importing `random` for code that does not use it.

All that would ask the system for random bytes draws on one stream instead: `os.urandom`, and so `uuid4`, `secrets`
and `SystemRandom`; and the seeding of a `Random`, and so the names that `tempfile` makes up.
"""

import posix
from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Stream:
    def __init__(self) -> None:
        self.seed = 0
        # Made on first use.
        self.generator: Any = None
        # The `random` module, once it has been imported.
        self.random: Any = None

    def bits(self, count: int) -> int:
        if self.generator is None:
            # Not from the seed itself, or it would repeat what the functions of `random` give.
            self.generator = __import__("_random").Random(self.seed + (1 << 32))
        bits: int = self.generator.getrandbits(count)
        return bits

    def urandom(self, size: int, flags: int = 0) -> bytes:
        return self.bits(8 * size).to_bytes(size, "little")


stream = Stream()


def prepare() -> None:
    """Before `os` is imported, which copies these."""
    for name in ("urandom", "getrandom"):
        if hasattr(posix, name):
            setattr(posix, name, stream.urandom)


def restart(seed: int) -> None:
    stream.seed, stream.generator = seed, None
    if stream.random:
        stream.random._inst.seed(seed)
    elif "random" in modules:
        take_over(modules["random"])
    if numpy := numpy_random():
        numpy.seed(seed)
    forget_temporary_names()


def numpy_random() -> "Any":
    """Where numpy is installed, this is imported before any case. Its `default_rng()` draws on `secrets`."""
    return modules.get("numpy.random")


def take_over(random: "Any") -> None:
    """For when `random` has just been imported. Given no seed, it would go straight to the system for one."""
    real_seed = random.Random.seed

    def seed(self: object, a: object = None, version: int = 2) -> None:
        real_seed(self, stream.bits(128) if a is None else a, version)

    random.Random.seed = seed
    random.seed = random._inst.seed
    random.seed(stream.seed)
    stream.random = random


def forget_temporary_names() -> None:
    if "tempfile" in modules:
        vars(modules["tempfile"])["_name_sequence"] = None


class Bookmark:
    """The point that loading has reached. Going back further would repeat what the submission drew as it loaded."""

    def __init__(self) -> None:
        self.states = []
        for generator in (stream.generator, stream.random and stream.random._inst):
            if generator:
                self.states.append((generator, generator.getstate()))
        self.generator = stream.generator
        numpy = numpy_random()
        self.numpy_state = numpy and numpy.get_state(legacy=False)

    def go_back(self) -> None:
        restart(stream.seed)
        stream.generator = self.generator
        for generator, state in self.states:
            generator.setstate(state)
        if self.numpy_state:
            numpy_random().set_state(self.numpy_state)
