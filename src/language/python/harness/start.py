"""What the interpreter runs."""

import marshal
import sys


def load_bundle(folder: str) -> None:
    """As importing its modules would; see `precompile.py`."""
    sys.modules["_grade"] = package = type(sys)("_grade")
    package.__path__ = [f"{folder}/_grade"]
    with open(f"{folder}/bundle", "rb", 0) as file:
        for name, code in marshal.loads(file.read()):
            sys.modules[name] = module = type(sys)(name)
            module.__package__ = "_grade"
            exec(code, vars(module))


def main() -> None:
    is_server = "--fork-server" in sys.argv
    load_bundle(sys.path.pop(0))
    from _grade import tasks

    tasks.prepare()
    if is_server:
        from _grade import server

        server.fork_on_demand()
    tasks.serve()


main()
