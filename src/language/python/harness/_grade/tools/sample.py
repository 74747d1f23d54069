"""Never run. mypy checks it once in a warm server, which sets up all that it will need for real submissions."""

from typing import ClassVar, Final, final


@final
class Sample:
    SIZE: Final[int] = 1
    NAMES: ClassVar[dict[str, int]] = {"a": 1}

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}

    def add(self, keys: list[str]) -> list[bool]:
        for key in keys:
            self.counts[key] = self.counts.get(key, 0) + 1
        return [self.counts[key] >= self.NAMES.get(key, self.SIZE) for key in keys]
