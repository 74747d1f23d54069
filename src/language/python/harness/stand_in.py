"""Stands in for the standard package `encodings` while the interpreter starts, which needs only UTF-8 of it.

To find and load the whole takes a tenth of that start. It is imported once another encoding is asked for.
"""

import codecs
import marshal
from _io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Python's own module; see `precompile.py`.
utf_8: "dict[str, Any]" = {"__name__": "encodings.utf_8"}
with FileIO(__file__.removesuffix("encodings.pyc") + "utf_8") as file:
    exec(marshal.loads(file.read()), utf_8)


def find_codec(name: str) -> "Any":
    if name in ("utf-8", "utf_8", "utf8"):
        return utf_8["getregentry"]()
    return __import__("encodings").search_function(name)


codecs.register(find_codec)
