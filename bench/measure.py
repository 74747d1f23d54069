"""Times whole processes in turns, and checks that each gave the verdict it should."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Job:
    command: list[str | Path]
    folder: Path
    status: int = 0
    # Something that its output must contain.
    says: str = ""
    env: dict[str, str] = field(default_factory=dict)
    before: Callable[[], object] = lambda: None


@dataclass
class Cost:
    seconds: float
    megabytes: float


def once(job: Job) -> Cost:
    job.before()
    with tempfile.TemporaryFile() as output:
        env = {**os.environ, **job.env}
        started = time.perf_counter()
        process = subprocess.Popen(job.command, cwd=job.folder, env=env, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode()
    if process.returncode != job.status or job.says not in text:
        sys.exit(f"{job.command} exited with {process.returncode}, or did not say {job.says!r}:\n{text[-2000:]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def in_turns(rounds: int, *jobs: Job) -> list[Cost]:
    """Each job's medians, after one round that only warms the caches."""
    costs = [[once(job) for job in jobs] for _ in range(rounds + 1)][1:]
    return [
        Cost(statistics.median(cost.seconds for cost in of_job), statistics.median(cost.megabytes for cost in of_job))
        for of_job in zip(*costs, strict=True)
    ]
