"""The packages that a problem lists. They are imported before the first request, so that no case is charged for it."""

import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# The names by which the listed ones are imported.
listed: list[str] = []
# Those, and the names of all that they need.
importable: set[str] = set()


def prepare() -> None:
    """Their folder also holds what `survey.py` found out about them. The parts are subpackages to import too."""
    if b"GRADE_PACKAGES" not in posix.environ:
        return
    import json
    import os

    folder, parts = os.environ["GRADE_PACKAGES"], os.environ["GRADE_PACKAGE_PARTS"].split()
    with open(f"{folder}/survey.json", "rb") as file:
        survey = json.load(file)
    listed.extend(survey["listed"])
    importable.update(survey["importable"])
    sys.path.append(f"{folder}/site")
    # A greeting is no part of the submission's output, and settings in its folder are not the packages' to read.
    stdout, nowhere, home = posix.dup(1), posix.open("/dev/null", posix.O_WRONLY), posix.getcwd()
    posix.dup2(nowhere, 1)
    posix.chdir(folder)
    warm_up([*listed, *parts], importable)
    sys.stdout.flush()
    posix.chdir(home)
    posix.dup2(stdout, 1)
    posix.close(stdout)
    posix.close(nowhere)


def warm_up(modules: "Iterable[str]", installed: set[str]) -> None:
    """Imports `modules`, and does what the best-known packages would put off until their first use."""
    if "numpy" in installed:
        numpy = __import__("numpy.random")
        # The first large product maps a buffer of tens of megabytes.
        numpy.ones((200, 200)) @ numpy.ones((200, 200))
    if "matplotlib" in installed:
        import_pyplot()
    if "pandas" in installed:
        table = __import__("pandas").read_csv(__import__("io").StringIO("a,b\nx,1"))
        repr(table.merge(table).sort_values("b").groupby("a").mean())
    for module in modules:
        __import__(module)


def import_pyplot() -> None:
    """It would list its fonts afresh if it knew that it cannot write to the folder that has the list."""
    import os

    real_access, own_folder = os.access, os.path.realpath(os.environ["MPLCONFIGDIR"])
    vars(os)["access"] = lambda path, *more, **options: str(path) == own_folder or real_access(path, *more, **options)
    pyplot = __import__("matplotlib.pyplot").pyplot
    os.access = real_access
    pyplot.switch_backend("agg")
