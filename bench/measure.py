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

# All that any job is given. A variable such as `NODE_EXTRA_CA_CERTS` would slow a peer, and never reach a submission.
KEPT = ("PATH", "HOME", "LANG", "CARGO_HOME", "RUSTUP_HOME", "JAVA_HOME", "GRADE_CACHE")
CLEAN = {name: os.environ[name] for name in KEPT if name in os.environ}


@dataclass
class Job:
    command: list[str | Path]
    folder: Path
    status: int = 0
    # Something that its output must contain.
    says: str = ""
    env: dict[str, str] = field(default_factory=dict)
    before: Callable[[], object] = lambda: None


def once(job: Job) -> float:
    job.before()
    with tempfile.TemporaryFile() as output:
        env = {**CLEAN, **job.env}
        started = time.perf_counter()
        status = subprocess.call(job.command, cwd=job.folder, env=env, stdout=output, stderr=output)
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read().decode()
    if status != job.status or job.says not in text:
        sys.exit(f"{job.command} exited with {status}, or did not say {job.says!r}:\n{text[-2000:]}")
    return seconds


def in_turns(rounds: int, *jobs: Job) -> list[float]:
    """Each job's median time in seconds, after one round that only warms the caches."""
    times = [[once(job) for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(of_job) for of_job in zip(*times, strict=True)]


def megabytes(job: Job) -> float:
    """The peak memory of its largest process. A child starts from its parent's peak, so its parent is a small one."""
    job.before()
    script = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    output = subprocess.check_output([sys.executable, "-S", "-c", script, *job.command], cwd=job.folder)
    return int(output.split()[-1]) / 1024
