"""Looks at packages that have just been installed, and writes `survey.json` beside their `site` folder.

It runs unconfined, in that folder, and its arguments are the listed distributions.
"""

import importlib
import importlib.metadata
import json
import pkgutil
import sys
from pathlib import Path

from _grade import packages

SITE = Path("site").absolute()


def top_names(distribution: importlib.metadata.Distribution) -> set[str]:
    files = [file for file in distribution.files or [] if file.suffix in (".py", ".so")]
    names = {file.parts[0].partition(".")[0] if len(file.parts) == 1 else file.parts[0] for file in files}
    return {name for name in names if name.isidentifier()}


def main_names(name: str) -> list[str]:
    """What one imports to use the distribution `name`: `sklearn` for `scikit-learn`."""
    names = top_names(importlib.metadata.distribution(name))
    own = name.lower().replace("-", "_")
    return [own] if own in names else sorted(name for name in names if not name.startswith("_"))


def parts_of(name: str) -> list[str]:
    """The public subpackages of a package that have not been imported with it."""
    found = pkgutil.iter_modules(getattr(sys.modules[name], "__path__", []))
    public = [f"{name}.{each.name}" for each in found if each.ispkg and not each.name.startswith(("_", "tests"))]
    return [part for part in public if part not in sys.modules]


def try_import(name: str) -> bool:
    """It may need something optional."""
    try:
        importlib.import_module(name)
    except Exception:
        return False
    return True


def keep_to_own_fonts() -> None:
    """The machine's fonts cannot be read from the sandbox, and would make a picture depend on the machine."""
    fonts = sys.modules["matplotlib.font_manager"]
    for found in (fonts.fontManager.ttflist, fonts.fontManager.afmlist):
        found[:] = [font for font in found if Path(font.fname).is_relative_to(SITE)]
    for path in Path("matplotlib").glob("fontlist*.json"):
        fonts.json_dump(fonts.fontManager, path)


def mapped_mb() -> int:
    """Only Linux tells, and only there is memory limited."""
    status = Path("/proc/self/status")
    return int(status.read_text().partition("VmSize:")[2].split()[0]) >> 10 if status.exists() else 0


def main() -> None:
    sys.path.append(str(SITE))
    importable = {name for each in importlib.metadata.distributions(path=[str(SITE)]) for name in top_names(each)}
    listed = [module for name in sys.argv[1:] for module in main_names(name)]
    before = mapped_mb()
    packages.warm_up(listed, importable)
    candidates = [part for name in sorted(importable & sys.modules.keys()) for part in parts_of(name)]
    parts = [part for part in candidates if try_import(part)]
    if "matplotlib" in importable:
        keep_to_own_fonts()
    survey = {"listed": listed, "importable": sorted(importable), "parts": parts, "memory_mb": mapped_mb() - before}
    Path("survey.json").write_text(json.dumps(survey))


main()
