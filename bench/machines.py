"""Workers that share a PostgreSQL database. It needs Debian's `postgresql`, and two cores."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import workloads

import judge

CLUSTER = Path(__file__).resolve().parent.parent / "tests/postgres.sh"
STUDENTS = 2000
# Work with no files ends at once, so that a job costs only its lease and its result.
NO_FILES = """'{"files": {}}'"""
# No two are alike.
PYTHON = (
    "json_build_object('files', json_build_object('main.py', "
    f"$source${workloads.PYTHON}$source$ || chr(10) || 'STUDENT = ' || id))"
)


@contextmanager
def database() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        url = subprocess.check_output([CLUSTER, "start", folder], text=True).strip()
        try:
            yield f"{url}/postgres"
        finally:
            subprocess.run([CLUSTER, "stop", folder], check=True)


@dataclass
class Site:
    grade: Path
    folder: Path
    url: str

    def ask(self, sql: str) -> str:
        command = ["psql", self.url, "--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--command", sql]
        return subprocess.check_output(command, text=True).strip()

    def set_up(self) -> None:
        (self.folder / "problems").mkdir()
        (self.folder / "problems/p.yaml").write_text(workloads.problem())
        (self.folder / "roster.csv").write_text("login\n" + "".join(f"s{n}\n" for n in range(STUDENTS)))
        with judge.serving(self.grade, self.folder, "--database", self.url, "--jobs", "0"):
            command: list[str | Path] = [self.grade, "users", "import", "roster.csv", "--database", self.url]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True)

    @contextmanager
    def workers(self, count: int) -> Iterator[None]:
        """Each is held to a core of its own."""
        command: list[str | Path] = [self.grade, "worker", "--jobs", "1", "--database", self.url]
        cores = sorted(os.sched_getaffinity(0))[:count]
        started = [
            subprocess.Popen(["taskset", "-c", str(core), *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            for core in cores
        ]
        try:
            assert len(started) == count and all(worker.stdout and worker.stdout.readline() for worker in started)
            yield
        finally:
            for worker in started:
                worker.terminate()
                worker.communicate()

    def drain(self, workers: int, jobs: int, files: str, status: str) -> float:
        """The seconds from the first result to the last. `files` is SQL for a job's work."""
        self.ask("SET client_min_messages = warning; TRUNCATE submissions CASCADE")
        with self.workers(workers):
            self.ask(f"""
                INSERT INTO submissions (user_id, problem, language, is_run, received_at, bytes, turn)
                SELECT n % {STUDENTS} + 1, 'p', 'python', 0, 0, 0, n FROM generate_series(1, {jobs}) AS n;
                INSERT INTO works SELECT id, {files} FROM submissions""")
            while self.ask("SELECT 1 FROM submissions WHERE turn IS NOT NULL LIMIT 1"):
                time.sleep(1)
        assert int(self.ask(f"SELECT COUNT(*) FROM submissions WHERE status = '{status}'")) == jobs
        return int(self.ask("SELECT MAX(judged_at) - MIN(judged_at) FROM submissions")) / 1e3


@dataclass
class Seconds:
    one_worker: float
    two_workers: float
    queue_alone: float


def measure(grade: Path, folder: Path, submissions: int, empty_jobs: int) -> Seconds:
    with database() as url:
        site = Site(grade, folder, url)
        site.set_up()
        rounds = [
            (
                site.drain(1, submissions, PYTHON, "passed"),
                site.drain(2, submissions, PYTHON, "passed"),
                site.drain(2, empty_jobs, NO_FILES, "ungraded"),
            )
            for _ in range(3)
        ]
    return Seconds(*map(statistics.median, zip(*rounds, strict=True)))
