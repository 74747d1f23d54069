"""Sections for rules that are not steps, and for a submission that never ends."""

import os
import pty
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import workloads
from measure import CLEAN, Job, in_turns, once
from rows import GRADE, PYTEST, PYTHON, PYTHON_EDIT, classroom, each, editing, grade, row, write

SUMS = {
    f"problems/p/data/{number}.{extension}": text
    for number in range(12)
    for extension, text in (("in", f"{number} {7 * number}\n"), ("ans", f"{8 * number}\n"))
}
# Each program's name, file, interpreter, source and target.
PROGRAMS = [
    ("A Python program", "main.py", PYTHON, "a, b = map(int, input().split())\nprint(a + b)\n", "4x"),
    (
        "A JavaScript program",
        "main.js",
        Path("node"),
        'const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);\nconsole.log(a + b);\n',
        "2x",
    ),
    (
        "The same, with `readline`",
        "main.js",
        Path("node"),
        'require("readline").createInterface({ input: process.stdin }).on("line", (line) => {\n'
        '  const [a, b] = line.split(" ").map(Number);\n  console.log(a + b);\n});\n',
        "2x",
    ),
]


class Terminal:
    def __init__(self, screen: int) -> None:
        self.screen = screen

    def wait_for(self, text: str, having_said: str = "") -> None:
        seen = b""
        while text.encode() not in seen:
            seen += os.read(self.screen, 1 << 16)
        if having_said.encode() not in seen:
            sys.exit(f"grade did not say {having_said!r}:\n{seen.decode()[-2000:]}")


@contextmanager
def at_a_terminal(folder: Path, *arguments: str | Path) -> Iterator[Terminal]:
    screen, line = pty.openpty()
    with subprocess.Popen([GRADE, *arguments], cwd=folder, env=CLEAN, stdout=line, stderr=line) as process:
        os.close(line)
        try:
            yield Terminal(screen)
        finally:
            process.terminate()
    os.close(screen)


def suites(folder: Path) -> None:
    write(
        folder,
        {
            "problems/p/problem.yaml": "rules: [{name: Tests, pytest: test_main.py}]\n",
            "problems/p/test_main.py": workloads.PLAIN_PYTEST,
            "problems/p/reference/main.py": workloads.PYTHON,
            "mine/main.py": workloads.PYTHON,
            "main.py": workloads.PYTHON,
            "test_main.py": workloads.PLAIN_PYTEST,
        },
    )
    mine = editing(grade(folder, "mine", says="1 of 1"), folder / "mine/main.py", *PYTHON_EDIT)
    pytest = Job(PYTEST, folder, says="12 passed")
    ours, theirs = in_turns(20, mine, pytest)
    row("A `pytest` rule, 12 tests", ours, "pytest", theirs, "1.2x")
    turns = []
    with at_a_terminal(folder, "mine", "--watch") as terminal:
        terminal.wait_for("Watching")
        for _ in range(21):
            started = time.perf_counter()
            mine.before()
            terminal.wait_for("Watching", having_said="1 of 1")
            turns.append((time.perf_counter() - started, once(pytest)))
    ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
    row("The same, from a save under `--watch`", ours, "pytest", theirs, "8x")
    ours, sample = in_turns(2, classroom(folder, "class", 500), each(pytest, 20))
    row("The same in a class of 500", ours, "pytest each", sample * 25, "8x")


def programs(folder: Path) -> None:
    write(
        folder,
        {"problems/p/problem.yaml": "languages: [python, javascript]\nrules: [{name: Sums, data: data}]\n", **SUMS},
    )
    for name, file, interpreter, source, target in PROGRAMS:
        write(folder, {file: source})
        script = f'for f in problems/p/data/*.in; do "$0" {file} < "$f"; done'
        ours, theirs = in_turns(10, grade(folder, file), Job(["sh", "-ec", script, interpreter], folder, says="88"))
        row(f"{name}, 12 cases", ours, f"`{interpreter.name}` on each", theirs, target)


def endless(folder: Path) -> None:
    looping = workloads.PYTHON.replace("        if allowed:", "        while allowed:")
    write(folder, {"main.py": looping.replace("times.append(timestamp)", "pass")})
    started = time.perf_counter()
    with at_a_terminal(folder, "main.py", "--problems", workloads.PROBLEMS, "--problem", "sliding-window") as terminal:
        terminal.wait_for("rules passed", having_said="not run")
        row("An endless loop in `sliding-window`, at a terminal", time.perf_counter() - started, target="11,000 ms")
