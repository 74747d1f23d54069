#!/usr/bin/env python3
"""Fuzzes one target, seeded from the repository: `fuzz/fuzz.py TARGET [LIBFUZZER_FLAG...]`."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTS = "tests/suite/sandboxed"
LIMITS = ["-max_total_time=120", "-timeout=10", "-rss_limit_mb=2048", "-max_len=4096"]
LITERAL = re.compile(r"""r(#*)"(.*?)"\1|'\\?.'|//[^\n]*|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "\n": ""}
BLOCK = re.compile(r"^( *)(\S+): \|\n((?:\1 .*\n|\n)+)", re.MULTILINE)
LONGEST_WORD = 40


def read(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def files(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern)) if path.is_file()]


def literals(*patterns: str) -> Iterator[str]:
    """The strings in Rust files, near enough."""
    for path in files(*patterns):
        for _, raw, plain in LITERAL.findall(read(path)):
            yield raw or re.sub(r"(?s)\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), plain)


def blocks(yaml: str) -> Iterator[tuple[str, str]]:
    """Each key that has a `|`, and its text."""
    for _, key, text in BLOCK.findall(yaml):
        yield key, textwrap.dedent(text)


def example(name: str) -> str:
    return dict(blocks(read(ROOT / "fuzz/examples.yaml")))[name]


def problems() -> Iterator[str]:
    yield from literals(f"{TESTS}/*.rs", "tests/suite/online/*.rs")
    for path in files("problems/*/*.yaml", "tests/**/*.yaml"):
        yield read(path)
        yield from (text for _, text in blocks(read(path)))


def replies() -> Iterator[str]:
    texts = example("values").splitlines() + [read(path) for path in files("problems/**/*.ans")]
    for expected in texts:
        for actual in texts:
            yield f"==> flags\nfloat_tolerance 1e-6\n==> expected\n{expected}\n==> actual\n{actual}"


def sources() -> Iterator[str]:
    def interface(yaml: str) -> str:
        return "\n==> interface\n" + dict(blocks(yaml)).get("interface", "")

    for problem in files("problems/*/problem.yaml"):
        for path in problem.parent.glob("reference/*"):
            for said in example("said").split("\n\n"):
                yield f"==> {path.name}\n{read(path)}{interface(read(problem))}==> said\n{said}"
    for problem in files("tests/conformance/problems/*"):
        for path in files(f"tests/conformance/*/{problem.stem.replace('calls', 'right')}.*"):
            yield f"==> {path.name}\n{read(path)}{interface(read(problem))}"
    # A test gives its problem before its code.
    wanted = ""
    for path in files(f"{TESTS}/native*.yaml"):
        for name, text in blocks(read(path)):
            wanted = interface(text) if name == "problem" else wanted
            yield f"==> {name}\n{text}{wanted}"
    for tests, name in [("rust*", "main.rs"), ("java", "Main.java"), ("typescript", "main.ts")]:
        for text in literals(f"{TESTS}/{tests}.rs"):
            wanted = interface(text) if "interface:" in text else wanted
            yield f"==> {name}\n{text}{wanted}"
    for text in literals(f"{TESTS}/notebooks.rs"):
        yield "==> main.ipynb\n" + json.dumps({"cells": [{"cell_type": "code", "source": text}]})


def packages() -> Iterator[str]:
    for text in literals(f"{TESTS}/importing.rs", f"{TESTS}/statements.rs"):
        yield text
        for name in ["problem.yaml", "data/secret/testdata.yaml"] if ": " in text else []:
            yield f"{example('package')}==> {name}\n{text}"


def sheets() -> Iterator[str]:
    for text in [*literals(f"{TESTS}/gradebook.rs", f"{TESTS}/marks.rs"), *example("sheets").split("\n\n")]:
        if "," in text:
            yield f"==> sheet.csv\n{text}\n==> results.json\n{example('results')}"


def downloads() -> Iterator[str]:
    for name in [*literals(f"{TESTS}/downloads.rs", f"{TESTS}/attempts.rs"), *example("names").splitlines()]:
        yield f"==> {name}\nprint(1)\n==> {name.replace('1', '2')}\nprint(2)\n"
    with tempfile.TemporaryDirectory() as folder:
        for kind in ["zip", "tar", "gztar", "bztar"]:
            archive = Path(shutil.make_archive(f"{folder}/ann", kind, ROOT / "problems/fixed-quota/reference"))
            yield f"==> {archive.name}\n{read(archive)}"
    yield f"{example('gradescope')}==> submission_1/work.zip\n{read(ROOT / 'tests/browser/work.zip')}"


def requests() -> Iterator[str]:
    yield from literals("tests/suite/online/*.rs", f"{TESTS}/statements.rs")
    yield from map(read, files("problems/*/statement.md", "tests/browser/work.zip"))
    yield json.dumps({"files": {"a/main.py": ""}, "binary_files": {"b": "AA=="}, "entry": "a/main.py", "folder": "a"})


# Each target's seeds, and the code whose short strings make its dictionary.
TARGETS = {
    "problems": (problems, ["src/spec/**/*.rs", "src/syntax/*.rs", "src/call/*.rs", "src/value/*.rs"]),
    "replies": (replies, ["src/value/*.rs"]),
    "sources": (sources, ["src/language/*/*.rs", "src/language/python/notebook/*.rs"]),
    "packages": (packages, ["src/import/**/*.rs"]),
    "sheets": (sheets, ["src/report/gradebook/*.rs", "src/class/marks/*.rs"]),
    "downloads": (downloads, ["src/submission/**/*.rs"]),
    "requests": (requests, ["src/server/accounts/roster/*.rs", "src/server/pages/statement.rs", "src/server/*.rs"]),
}


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nThe targets are {', '.join(TARGETS)}.")
    target, *flags = sys.argv[1:]
    seeds, code = TARGETS[target]
    corpus = ROOT / "fuzz/corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in map(encoded, seeds()):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    words = {encoded(word) for word in literals(*code) if 0 < len(word) <= LONGEST_WORD}
    dictionary = corpus.with_suffix(".dict")
    dictionary.write_text("".join('"\\x' + word.hex(" ").replace(" ", "\\x") + '"\n' for word in words))
    # So that the same versions are fuzzed as are shipped.
    shutil.copy(ROOT / "Cargo.lock", ROOT / "fuzz")
    command = ["cargo", "fuzz", "run", "--sanitizer=none", "--codegen-units=16", target]
    command += ["--", f"-dict={dictionary}", *LIMITS, *flags]
    return subprocess.call(command, cwd=ROOT, env={**os.environ, "RUSTC_BOOTSTRAP": "1"})


if __name__ == "__main__":
    sys.exit(main())
