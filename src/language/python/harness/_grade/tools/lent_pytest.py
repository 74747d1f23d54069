"""Importing this lets a submission import pytest outside a `pytest` rule, and nothing that pytest depends on.

It is done before the first request, so that no case is charged for it.
"""

import os
import sys

import pytest

PACKAGES = os.path.dirname(os.path.dirname(pytest.__file__))


def hide_dependencies() -> None:
    """pytest has already taken what it needs from them."""
    sys.path.remove(PACKAGES)
    hidden = {name.removesuffix(".py") for name in os.listdir(PACKAGES)} - {"pytest", "_pytest"}
    for name in list(sys.modules):
        if name.partition(".")[0] in hidden:
            del sys.modules[name]


hide_dependencies()
