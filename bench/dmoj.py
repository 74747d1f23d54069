"""DMOJ's judge beside our server, on a program that adds two numbers. It needs Debian's `libseccomp-dev`.

The judge connects to a bridge of ours, with no site or database behind it. A packet is its length in four bytes, and
then JSON under zlib.
"""

import asyncio
import json
import os
import socket
import statistics
import subprocess
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import judge

VENV = Path(__file__).resolve().parent.parent / "target/bench-dmoj"
# Both judges run this one. One in root's home would be out of reach for `nobody`.
PYTHON = "/usr/bin/python3"
SOURCE = "a, b = map(int, input().split())\nprint(a + b)\n"
CASES = {f"{n:02}": (f"{n * 7} {n * n}\n", f"{n * 7 + n * n}\n") for n in range(12)}
# The judge ends a submission just after it has said so. Neither judge is timed during the other's tidying.
REST_SECONDS = 0.1


class Bridge:
    def __init__(self, connection: socket.socket) -> None:
        connection.settimeout(60)
        self.connection, self.incoming = connection, connection.makefile("rb")
        assert self.receive()["name"] == "handshake"
        self.send({"name": "handshake-success"})

    def send(self, packet: dict[str, Any]) -> None:
        packed = zlib.compress(json.dumps(packet).encode())
        self.connection.sendall(len(packed).to_bytes(4, "big") + packed)

    def receive(self) -> Any:
        # Or else each of its small packets might wait 40 ms for the acknowledgement of the last.
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return json.loads(zlib.decompress(self.incoming.read(int.from_bytes(self.incoming.read(4), "big"))))

    def verdict_time(self, number: int) -> float:
        work = {"submission-id": number, "problem-id": "p", "language": "PY3", "source": SOURCE}
        terms = {"time-limit": 2, "memory-limit": 262_144, "short-circuit": False, "meta": {}}
        started, statuses = time.perf_counter(), []
        self.send({"name": "submission-request", **work, **terms})
        while (packet := self.receive())["name"] != "grading-end":
            assert not packet["name"].endswith("error"), packet
            statuses += [case["status"] for case in packet.get("cases", [])]
        seconds = time.perf_counter() - started
        assert statuses == [0] * len(CASES), statuses
        return seconds


def install() -> None:
    if not (VENV / "bin/dmoj").exists():
        subprocess.run([PYTHON, "-m", "venv", VENV], check=True)
        subprocess.run([VENV / "bin/pip", "install", "--quiet", "dmoj==4.1.0"], check=True)


def write_problem(folder: Path) -> None:
    """The same files serve both judges."""
    problem = folder / "problems/p"
    (problem / "data").mkdir(parents=True)
    for name, (given, wanted) in CASES.items():
        (problem / f"data/{name}.in").write_text(given)
        (problem / f"data/{name}.ans").write_text(wanted)
    (problem / "problem.yaml").write_text("rules: [{name: Adds, points: 1, data: data}]\n")
    cases = [{"in": f"data/{name}.in", "out": f"data/{name}.ans", "points": 1} for name in CASES]
    (problem / "init.yml").write_text(json.dumps({"test_cases": cases}))


@contextmanager
def bridged(folder: Path) -> Iterator[Bridge]:
    settings = {"problem_storage_globs": [f"{folder}/problems/*"], "runtime": {"python3": PYTHON}}
    (folder / "dmoj.yml").write_text(json.dumps({"id": "bench", "key": "none", **settings}))
    folder.chmod(0o755)
    # It refuses to run as root.
    account: dict[str, Any] = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.getuid() == 0 else {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        options = ["-c", "dmoj.yml", "-e", "PY3", "--no-watchdog", "-p", str(listener.getsockname()[1]), "127.0.0.1"]
        with (
            (folder / "dmoj.log").open("w") as log,
            subprocess.Popen([VENV / "bin/dmoj", *options], cwd=folder, stdout=log, stderr=log, **account) as process,
        ):
            try:
                with listener.accept()[0] as connection:
                    yield Bridge(connection)
            except BaseException:
                print((folder / "dmoj.log").read_text()[-2000:])
                raise
            finally:
                process.kill()


def measure(grade: Path, folder: Path, rounds: int = 15) -> tuple[float, float]:
    """Our median seconds from request to verdict, and theirs. The first round only warms the caches."""
    install()
    write_problem(folder)
    token = judge.token(grade, folder, "s1")
    turns = []
    with judge.serving(grade, folder, env={"GRADE_PYTHON": PYTHON}) as served, bridged(folder) as bridge:
        for number in range(1, rounds + 2):
            ours = asyncio.run(judge.verdict_time(served, token, f"{SOURCE}# {number}\n", 1))
            time.sleep(REST_SECONDS)
            turns.append((ours, bridge.verdict_time(number)))
            time.sleep(REST_SECONDS)
    ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
    return ours, theirs
