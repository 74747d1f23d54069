"""Which file an import means.

A student may run their code as a script, as `python3 -m calc.main`, or from a folder further up, and we cannot know
which. So an import is first tried as a script's would be, and then as those others would.
"""

import posix
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import PathFinder, SourceFileLoader, spec_from_file_location

from . import packages
from .sources import Sources, parent, tidied

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# The prefix under which a file named like a standard module is imported, so that both can exist.
ALIAS = "_own_"
# Python has these before it looks at any file.
NEVER_HIDDEN = {*sys.builtin_module_names, "abc", "codecs", "encodings", "io", "os", "site", "stat"}
STANDARD_PATH = [folder for folder in sys.path if folder]


class Finder:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        # The sandbox makes the top of what was handed in its home.
        self.top = tidied(posix.environ[b"HOME"].decode(errors="surrogateescape"))
        if not self.is_inside(sources.folder):
            self.top = sources.folder
        self.files = {sources.absolute(path): path for path in sources.files}
        # Folders that are imported as packages though no search would find them, by their names.
        self.named_folders: dict[str, str] = {}

    def is_inside(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.top}/")

    def is_own(self, spec: ModuleSpec) -> bool:
        places = [spec.origin] if spec.origin else spec.submodule_search_locations or []
        return any(self.is_inside(tidied(place)) for place in places)

    def find(self, name: str, package_path: "Sequence[str] | None") -> ModuleSpec | None:
        sources = self.sources
        if name in self.named_folders:
            folder = self.named_folders[name]
            return spec_from_file_location(name, f"{folder}/__init__.py", submodule_search_locations=[folder])
        if package_path is not None:
            is_entry = name.rpartition(".")[2] == sources.name and sources.folder in package_path
            return self.spec(name, sources.entry) if is_entry else PathFinder.find_spec(name, package_path)
        if name.startswith(ALIAS) and (path := self.hiding(name.removeprefix(ALIAS))):
            return self.spec(name, path)
        if name in sys.stdlib_module_names or not sources.owns(name):
            return self.find_elsewhere(name)
        if name == sources.name:
            return self.spec(name, sources.entry)
        return PathFinder.find_spec(name, [*sys.path, sources.folder])

    def spec(self, name: str, path: str) -> ModuleSpec | None:
        path = self.sources.absolute(path)
        # Python would find no loader for a notebook.
        return spec_from_file_location(name, path, loader=SourceFileLoader(name, path))

    def hiding(self, name: str) -> str | None:
        """The file that Python would find before the standard module `name`."""
        for entry in sys.path:
            if entry in STANDARD_PATH:
                break
            if entry != self.sources.folder:
                stem = self.sources.absolute(f"{entry or '.'}/{name}")
                if path := self.files.get(f"{stem}/__init__.py") or self.files.get(f"{stem}.py"):
                    return path
        return self.sources.paths.get(name)

    def find_elsewhere(self, name: str) -> ModuleSpec | None:
        folders_above, folder = [], self.sources.folder
        while folder != self.top:
            folder = parent(folder)
            folders_above.append(folder)
        return PathFinder.find_spec(name, STANDARD_PATH) or PathFinder.find_spec(name, [*sys.path, *folders_above])

    def package_for(self, folder: str) -> str:
        """A name by which `folder` can be imported: its own, if that could mean nothing else."""
        for name, named in self.named_folders.items():
            if named == folder:
                return name
        name = folder.rpartition("/")[2]
        is_taken = name in sys.stdlib_module_names or name in sys.modules or name in self.named_folders
        is_a_file = any(path.endswith(f"/{name}.py") for path in self.files)
        if folder == self.top or not name.isidentifier() or is_taken or is_a_file or self.sources.owns(name):
            name = f"{ALIAS}package{len(self.named_folders) or ''}"
        self.named_folders[name] = folder
        return name

    def meant_by(self, name: str, fromlist: "Sequence[str]", importer: str) -> str:
        """What to import when the file `importer` asks for `name`."""
        sources = self.sources
        top, dot, rest = name.partition(".")
        if top in sys.stdlib_module_names or top in packages.importable:
            return ALIAS + name if top not in NEVER_HIDDEN and self.hiding(top) else name
        if top not in sources.paths:
            return name
        # In `calc/calc.py`, `calc.ops` can only mean the folder.
        imports_itself = importer == sources.absolute(sources.paths[top]) and fromlist and sources.owns(fromlist[0])
        if top not in sources.packages and (sources.owns(rest) or imports_itself):
            return self.package_for(sources.folder) + dot + rest
        return name

    def meant_by_relative(self, name: str, level: int, importer: str) -> str:
        folder = importer
        for _ in range(level):
            folder = parent(folder)
        if not self.is_inside(folder):
            raise ImportError("attempted relative import beyond top-level package")
        return f"{self.package_for(folder)}.{name}".removesuffix(".")

    def guess_own_name(self, name: str, fromlist: "Sequence[str]") -> bool:
        """A package may come without its folder. If `calc.ops` is not found but `ops` is here, this is `calc`."""
        parts = name.split(".")
        length = next((at for at in range(1, len(parts)) if self.sources.owns(parts[at])), len(parts))
        if length == len(parts) and not (fromlist and all(map(self.is_in_own_package, fromlist))):
            return False
        for at in range(1, length + 1):
            self.named_folders[".".join(parts[:at])] = self.sources.folder
        return True

    def is_in_own_package(self, name: str) -> bool:
        sources = self.sources
        return sources.owns(name) or ("__init__.py" in sources.files and name.encode() in sources.source("__init__.py"))

    def is_entry_in_a_package(self) -> bool:
        """Whether it has an `__init__.py` beside it, and imports something as no script could."""
        sources = self.sources
        if "__init__.py" not in sources.files or sources.entry == "__init__.py":
            return False
        for line in sources.source(sources.entry).decode("utf-8-sig", "replace").splitlines():
            words = line.replace(",", " ").split()
            if len(words) > 1 and words[0] in ("from", "import") and "import" in words:
                top, dot, _ = words[1].partition(".")
                is_beside_it = top in sources.packages if dot else sources.owns(top)
                if top not in sys.stdlib_module_names and not is_beside_it:
                    return True
        return False
