"""Compiles the harness, once, as it is put in the cache. The sandbox could not save its bytecode."""

import _json
import compileall
import marshal
import py_compile
import sys
from pathlib import Path

MODE = py_compile.PycInvalidationMode.UNCHECKED_HASH
# What every run needs, each after those that it imports. One file is quicker to read than several are to find.
BUNDLED = [
    *("compiling", "chance", "hashing", "threads", "freshness", "sources", "packages", "finding", "loading"),
    *("faults", "channel", "stdin", "standard", "values", "nodes", "statements", "steps", "startup", "tasks"),
]

codes = [
    (f"_grade.{name}", compile(Path(f"_grade/{name}.py").read_bytes(), f"_grade/{name}.py", "exec", optimize=2))
    for name in BUNDLED
]
# In some builds it is no file, but part of the interpreter.
json_file = getattr(_json, "__file__", None)
Path("bundle").write_bytes(marshal.dumps((json_file, codes)))
py_compile.compile("start.py", "start.pyc", doraise=True, invalidation_mode=MODE)
sys.exit(not compileall.compile_dir("_grade", quiet=1, invalidation_mode=MODE))
