"""Readies the interpreter, once, before it forks or sees any submission."""

import _signal
import builtins
import faulthandler
import posix
import sys
from posix import _exit as real_exit

from . import chance, threads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

OWN_FRAMES = 12


def prepare() -> None:
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    tell_where_it_ends()
    # What `site` would add, which is skipped for its cost. Unlike a bare function, these stay unbound in a class.
    vars(builtins).update(exit=staticmethod(leave), quit=staticmethod(leave), help=staticmethod(show_help))
    chance.prepare()
    threads.prepare()


def tell_where_it_ends() -> None:
    """Has the grader told which line a crashed or stopped process was on, even from inside C."""
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    faulthandler.register(_signal.SIGINT, 2, all_threads=False, chain=True)
    faulthandler.enable(2, all_threads=False)
    posix._exit = leave_at_once


def leave(code: object = None) -> "NoReturn":
    raise SystemExit(code)


def leave_at_once(status: int) -> "NoReturn":
    faulthandler.dump_traceback(2, all_threads=False)
    real_exit(status)


def show_help(*subject: object) -> None:
    __import__("pydoc").help(*subject)
