"""A running `grade serve`, and a client that costs little, since it shares the cores with the server."""

import asyncio
import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Judge:
    port: int
    pid: int

    def peak_megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(grade: Path, folder: Path, *options: str, env: dict[str, str] | None = None) -> Iterator[Judge]:
    command: list[str | Path] = [grade, "serve", "--listen", "127.0.0.1:0", *options]
    env = {**os.environ, **(env or {})}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield Judge(int(server.stdout.readline().rsplit(":", 1)[1]), server.pid)
        finally:
            server.terminate()


def token(grade: Path, folder: Path, login: str, *options: str) -> str:
    subprocess.run([grade, "users", "add", login, *options], cwd=folder, check=True, capture_output=True)
    return subprocess.check_output([grade, "users", "token", login], cwd=folder, text=True).strip()


@dataclass
class Client:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    token: str

    @staticmethod
    async def of(judge: Judge, token: str) -> "Client":
        return Client(*await asyncio.open_connection("127.0.0.1", judge.port), token)

    async def ask(self, line: str, body: str = "") -> bytes:
        head = f"Host: localhost\r\nAuthorization: Bearer {self.token}\r\nContent-Length: {len(body)}"
        self.writer.write(f"{line} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        answer = await self.reader.readuntil(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 2"), answer
        return await self.reader.readexactly(int(answer.split(b"content-length: ")[1].split()[0]))

    async def hand_in(self, source: str) -> Any:
        body = json.dumps({"problem": "p", "files": {"main.py": source}})
        return json.loads(await self.ask("POST /api/v1/submissions", body))["id"]

    async def score(self, number: int) -> Any:
        return json.loads(await self.ask(f"GET /api/v1/submissions/{number}?wait=60"))["result"]["score"]


async def verdict_time(judge: Judge, token: str, source: str, score: int) -> float:
    """From the connection to the verdict."""
    started = time.perf_counter()
    client = await Client.of(judge, token)
    assert await client.score(await client.hand_in(source)) == score
    seconds = time.perf_counter() - started
    client.writer.close()
    return seconds


@dataclass
class Rush:
    seconds: float
    total_score: int
    # The 95th percentile, for someone who reads pages meanwhile.
    page_seconds: float


async def rush(judge: Judge, sources_by_token: dict[str, list[str]]) -> Rush:
    """Every student hands in all that they have, at the same moment."""

    async def student(token: str, sources: list[str]) -> int:
        client = await Client.of(judge, token)
        numbers = [await client.hand_in(source) for source in sources]
        return sum([await client.score(number) for number in numbers])

    async def reader() -> None:
        client = await Client.of(judge, next(iter(sources_by_token)))
        while True:
            for page in ("/", "/problems/p", "/submissions"):
                asked = time.perf_counter()
                await client.ask(f"GET {page}")
                page_times.append(time.perf_counter() - asked)
                await asyncio.sleep(0.02)

    page_times: list[float] = []
    reading = asyncio.create_task(reader())
    started = time.perf_counter()
    scores = await asyncio.gather(*(student(*each) for each in sources_by_token.items()))
    seconds = time.perf_counter() - started
    if reading.done():
        reading.result()
    return Rush(seconds, sum(scores), statistics.quantiles(page_times, n=20, method="inclusive")[-1])
