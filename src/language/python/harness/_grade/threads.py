"""Chooses the size of a thread's stack, unless the submission has.

The system would make each as large as the main thread's. Where the sandbox cannot add room for them, every stack
counts in full toward the memory limit, so a crowd of threads gets small ones.
"""

import _thread
from _thread import stack_size as real_stack_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

USUAL_STACK, SMALL_STACK = 8 << 20, 1 << 20
CROWD = 8

# What the submission has asked for, or 0.
wanted = 0


def prepare() -> None:
    """Before `threading` is imported, which copies these."""
    functions = vars(_thread)
    functions["stack_size"] = stack_size
    for name in functions.keys() & {"start_new_thread", "start_joinable_thread"}:
        functions[name] = with_a_stack(functions[name])


def stack_size(size: int = 0) -> int:
    global wanted
    # It refuses what Python would.
    real_stack_size(size)
    before, wanted = wanted, size
    return before


def with_a_stack(real_start: "Callable[..., object]") -> object:
    def start(*arguments: object, **options: object) -> object:
        real_stack_size(wanted or (USUAL_STACK if _thread._count() < CROWD else SMALL_STACK))
        return real_start(*arguments, **options)

    return staticmethod(start)
