"""TypeScript's workload, and its peer."""

import subprocess
from pathlib import Path

import workloads
from measure import Job

TSX = "tsx@4.23.18"
SOURCE = (workloads.LIMITER / "reference/main.ts").read_text()
FILES = {
    "problems/p.yaml": workloads.problem().replace("[python, javascript, rust]", "[typescript]"),
    "main.ts": SOURCE,
    "peer/main.ts": SOURCE,
    "peer/main.test.ts": workloads.NODE_TEST,
}
EDIT = ("class RateLimiter {\n", "class RateLimiter {\n  edit = N;\n")


def peer(folder: Path, peers: Path) -> Job:
    tsx = peers / "tsx/node_modules/.bin/tsx"
    if not tsx.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", peers / "tsx", TSX], check=True)
    return Job([tsx, "--test", "main.test.ts"], folder / "peer", says="pass 12")
