"""What the interpreter runs."""

import _imp
import builtins
import gc
import marshal
import posix
import sys
from _frozen_importlib import ModuleSpec, module_from_spec
from _frozen_importlib_external import ExtensionFileLoader


def load_extension(name: str, file: str) -> None:
    """As importing it would, without the listing of every other."""
    spec = ModuleSpec(name, ExtensionFileLoader(name, file), origin=file)
    spec.has_location = True
    sys.modules[name] = module = module_from_spec(spec)
    _imp.exec_dynamic(module)


def dismiss_stand_in() -> None:
    """See `stand_in.py`. An interpreter that has the real package built in never looks for it."""
    if posix.environ.get(b"PYTHONPATH", b"").endswith(b"/stand_in"):
        # It follows this script's folder. With no sandbox, a submission can start a Python that would find it too.
        del sys.path[1], posix.environ[b"PYTHONPATH"]
        posix.unsetenv("PYTHONPATH")
    if not hasattr(sys.modules["encodings"], "search_function"):
        sys.modules.pop("encodings").step_down()


def run_on_first_use(module: object, code: bytes) -> None:
    namespace = vars(module)

    def find(name: str) -> object:
        exec(marshal.loads(code), namespace)
        namespace.pop("__getattr__", None)
        return getattr(module, name)

    namespace["__getattr__"] = find


def load_bundle(folder: str) -> None:
    """As importing its modules would; see `precompile.py`."""
    sys.modules["_grade"] = package = type(sys)("_grade")
    package.__path__ = [f"{folder}/_grade"]
    # With a copy of their own, these modules are safe from a submission that replaces a builtin.
    own_builtins = dict(vars(builtins))
    with open(f"{folder}/bundle", "rb", 0) as file:
        json_file, deferred, codes = marshal.loads(file.read())
    if json_file:
        load_extension("_json", json_file)
    for name, code in deferred + codes:
        sys.modules[f"_grade.{name}"] = vars(package)[name] = module = type(sys)(f"_grade.{name}")
        vars(module).update(__package__="_grade", __builtins__=own_builtins)
        if isinstance(code, bytes):
            run_on_first_use(module, code)
        else:
            exec(code, vars(module))


def main() -> None:
    is_server = "--fork-server" in sys.argv
    # Nothing that is made here is garbage.
    gc.disable()
    dismiss_stand_in()
    folder = sys.path.pop(0)
    # Where mypy or pytest is installed. `PYTHONPATH` could not name a folder with a colon in its path.
    if tool := posix.environ.get(b"GRADE_TOOL"):
        sys.path.insert(0, tool.decode(errors="surrogateescape"))
    load_bundle(folder)
    from _grade import packages, startup, tasks

    startup.prepare()
    gc.freeze()
    gc.enable()
    if "--lend-pytest" in sys.orig_argv:
        __import__("_grade.tools.lent_pytest")
    packages.prepare()
    if is_server:
        from _grade import server

        server.fork_on_demand()
    tasks.serve()


main()
