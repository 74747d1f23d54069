"""Compiles the harness, once, as it is put in the cache. The sandbox could not save its bytecode."""

import _json
import ast
import compileall
import encodings.utf_8
import marshal
import py_compile
import sys
from pathlib import Path
from types import CodeType

MODE = py_compile.PycInvalidationMode.UNCHECKED_HASH
# What every run needs, each after those that it imports. One file is quicker to read than several are to find.
BUNDLED = [
    *("compiling", "chance", "hashing", "threads", "freshness", "sources", "packages", "finding", "loading"),
    *("faults", "channel", "stdin", "steps", "startup", "tasks"),
]
# What only some steps need. `from .nodes import x` in one of the above would load it at once.
DEFERRED = ["standard", "values", "nodes", "statements"]


def compiled(path: str) -> CodeType:
    """Without its functions' annotations, which every run would have to load and evaluate."""
    tree = ast.parse(Path(path).read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return compile(tree, path, "exec", optimize=2)


codes = [(name, compiled(f"_grade/{name}.py")) for name in BUNDLED]
deferred = [(name, marshal.dumps(compiled(f"_grade/{name}.py"))) for name in DEFERRED]
# In some builds it is no file, but part of the interpreter.
json_file = getattr(_json, "__file__", None)
Path("bundle").write_bytes(marshal.dumps((json_file, deferred, codes)))
py_compile.compile("start.py", "start.pyc", doraise=True, invalidation_mode=MODE)
py_compile.compile("stand_in.py", "stand_in/encodings.pyc", doraise=True, invalidation_mode=MODE)
utf_8 = vars(encodings.utf_8)["__spec__"]
Path("stand_in/utf_8").write_bytes(marshal.dumps(utf_8.loader.get_code(utf_8.name)))
sys.exit(not compileall.compile_dir("_grade", quiet=1, invalidation_mode=MODE))
