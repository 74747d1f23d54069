"""What the sections share: where things are, jobs that run `grade`, and the rows of the table."""

import itertools
import os
import shutil
import time
from pathlib import Path

import workloads
from measure import Job

ROOT = Path(__file__).resolve().parent.parent
GRADE = ROOT / "target/release/grade"
PEERS = ROOT / "target/bench-peers"
PYTHON = PEERS / "bin/python"
PYTEST: list[str | Path] = [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_main.py"]
MYPY: list[str | Path] = [PEERS / "bin/mypy", "main.py"]
PYTHON_EDIT = ("class RateLimiter:\n", "class RateLimiter:\n    edit = N\n")
RUST_EDIT = ("-> bool {\n", "-> bool {\nstd::hint::black_box(N);\n")
CORES = os.cpu_count() or 1
EDITS = itertools.count(int(time.time()) % 1_000_000 * 1000)


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def grade(folder: Path, *arguments: str | Path, status: int = 0, says: str = "") -> Job:
    return Job([GRADE, *arguments], folder, status, says)


def editing(job: Job, path: Path, old: str, new: str) -> Job:
    """The same job, after a change to its code. A number that is never the same replaces `N` in `new`."""
    source = path.read_text()
    job.before = lambda: path.write_text(source.replace(old, new.replace("N", str(next(EDITS))), 1))
    return job


def row(work: str, ours: float, peer: str = "", theirs: float | None = None, target: str = "") -> None:
    versus = f"{peer} | {theirs * 1e3:,.1f} | {theirs / ours:.2f}x" if theirs else " | | "
    print(f"| {work} | {ours * 1e3:,.1f} | {versus} | {target} |", flush=True)


def limiter(folder: Path) -> Path:
    return write(
        folder,
        {"problems/p.yaml": workloads.problem(), "main.py": workloads.PYTHON, "test_main.py": workloads.UNITTEST},
    )


def classroom(
    folder: Path,
    name: str,
    size: int,
    right: str = workloads.PYTHON,
    wrong: str = workloads.OFF_BY_ONE,
    one_in: int = 3,
) -> Job:
    """No two submissions are alike."""
    write(folder, {f"{name}/s{n}/main.py": f"{right if n % one_in else wrong}\nSTUDENT = {n}\n" for n in range(size)})
    job = grade(folder, "class", name, "--out", f"{name}-out", says=f"{size - len(range(0, size, one_in))} passed")
    job.before = lambda: shutil.rmtree(folder / f"{name}-out", ignore_errors=True)
    return job


def each(peer: Job, size: int) -> Job:
    """The peer, once for each of `size` students, on all cores."""
    script = f'seq {size} | xargs -P {CORES} -I N "$@"'
    return Job(["sh", "-c", script, "sh", *peer.command], peer.folder, says=peer.says)
