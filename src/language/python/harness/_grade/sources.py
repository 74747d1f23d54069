"""A submission's source files, and the names that they are imported by."""

import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast


class Sources:
    def __init__(self, entry: str, name: str, files: list[str]) -> None:
        """`name` is what the problem calls `entry`. Paths start from the working folder, and may lead up out of it."""
        self.entry, self.name, self.files = entry, name, files
        inside = [path for path in files if not path.startswith("../")]
        self.paths = {path[:-3].replace("/", ".").removesuffix(".__init__"): path for path in inside if path != entry}
        self.paths[name] = entry
        folders = [path.split("/")[:-1] for path in inside]
        self.packages = {".".join(parts[:length]) for parts in folders for length in range(1, len(parts) + 1)}
        self.folder = posix.getcwd()
        self.entry_path = self.absolute(entry)

    def owns(self, name: str) -> bool:
        return name in self.paths or name in self.packages

    def absolute(self, path: str) -> str:
        return tidied(path if path.startswith("/") else f"{self.folder}/{path}")

    def source(self, path: str) -> bytes:
        with open(f"{self.folder}/{path}", "rb", 0) as file:
            return file.read()

    def tree(self, path: str) -> "ast.Module":
        """Empty if the file does not parse. The submission loaded, so it cannot have needed that one."""
        import ast

        # A long chain of `+` or `elif` is a deep tree.
        sys.setrecursionlimit(50_000)
        try:
            return ast.parse(self.source(path))
        except (SyntaxError, ValueError):
            return ast.Module([], [])


def tidied(path: str) -> str:
    """An absolute path without its `.` and `..` parts. `os.path` is slow to import."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return "/" + "/".join(parts)


def parent(path: str) -> str:
    return path.rpartition("/")[0]
