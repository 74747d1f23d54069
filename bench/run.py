"""Measures `grade` beside its peers. Usage: python3 bench/run.py [SECTION ...]"""

import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import dmoj
import java
import machines
import native
import others
import typescript
import workloads
from measure import Job, in_turns, megabytes, once
from rows import (
    EDITS,
    GRADE,
    MYPY,
    PEERS,
    PYTEST,
    PYTHON,
    PYTHON_EDIT,
    ROOT,
    RUST_EDIT,
    classroom,
    each,
    editing,
    grade,
    limiter,
    row,
    write,
)

import judge

LRU_EDIT = ("-> Option<i64> {\n", "-> Option<i64> {\nstd::hint::black_box(N);\n")


def python(folder: Path) -> None:
    write(
        limiter(folder),
        {"wrong/main.py": workloads.OFF_BY_ONE, "shims/python3": f'#!/bin/sh\nsleep 0.075\nexec {PYTHON} "$@"\n'},
    )
    (folder / "shims/python3").chmod(0o755)
    write(folder, {f"many/p{n or ''}/problem.yaml": workloads.problem() for n in range(500)})
    write(
        folder,
        {f"few/p{n or ''}/problem.yaml": workloads.problem() for n in range(3)} | {"mine/p/main.py": workloads.PYTHON},
    )
    shipped = ["--problems", str(workloads.PROBLEMS), "--problem", "sliding-window"]
    ours, pytest, unittest, bare, shim, failing, full, shrunk, few, many = in_turns(
        30,
        grade(folder, "main.py", says="4 of 4"),
        Job(PYTEST, folder, says="12 passed"),
        Job([PYTHON, "-m", "unittest", "test_main"], folder, says="Ran 12"),
        Job([PYTHON, "-S", "-c", "pass"], folder),
        Job([GRADE, "main.py"], folder, env={"PATH": f"{folder}/shims:{os.environ['PATH']}"}),
        grade(folder, "wrong", status=1, says="3 of 4"),
        grade(folder, "main.py", *shipped),
        grade(folder, "wrong", *shipped, status=1),
        grade(folder, "mine", "--problems", "few"),
        grade(folder, "mine", "--problems", "many"),
    )
    row("Python, 12 cases", ours, "pytest", pytest, "15x")
    row("", ours, "unittest", unittest, "3.3x")
    row("", ours, "`python -S -c pass`", bare, "0.71x")
    row("The same, through a 75 ms shim", shim, "no shim", ours, "1x")
    row("The same, in a student's folder", few, "the file alone", ours, "1x")
    row("The same, failing one rule", failing, "passing", ours, "0.77x")
    row("Shipped `sliding-window`", full, "pytest, 12 cases", pytest, "5x")
    row("The same, failing and shrunk", shrunk, "passing", full, "50 ms more")
    row("One problem among 500", many, "among 3", few, "1x")
    report = grade(ROOT, "submissions/mine/log-report", says="8 of 8")
    row("Shipped `log-report`: a program with files, 12 cases", in_turns(10, report)[0])


def typing(folder: Path) -> None:
    write(folder, {"main.py": workloads.QUOTA})
    shutil.copytree(workloads.PROBLEMS / "fixed-quota", folder / "problems/fixed-quota")
    ours, mypy = in_turns(
        15,
        editing(grade(folder, "main.py"), folder / "main.py", *PYTHON_EDIT),
        editing(Job(MYPY, folder), folder / "main.py", *PYTHON_EDIT),
    )
    row("Shipped `fixed-quota`", ours, "warm mypy", mypy, "0.91x")
    whole = classroom(folder, "class", 500, workloads.QUOTA, workloads.QUOTA.replace("@final", ""))
    typed = Job([*whole.command, "--rule", "Mypy Stops Misuse"], folder, says=whole.says, before=whole.before)
    one_rule, all_rules, sample = in_turns(2, typed, whole, each(Job(MYPY, folder), 20))
    row("Class of 500, one `mypy` rule", one_rule, "warm mypy each", sample * 25, "4x")
    row("The same, all 11 rules of `fixed-quota`", all_rules, "warm mypy each", sample * 25)


def languages(folder: Path) -> None:
    manifest = '[package]\nname = "peer"\nedition = "2024"\n[lib]\ndoctest = false\n'
    crate = {
        "crate/Cargo.toml": manifest,
        "crate/src/lib.rs": workloads.RUST + workloads.CARGO_TEST,
        "main.rs": workloads.RUST,
    }
    write(limiter(folder), {"main.js": workloads.JAVASCRIPT, "main.test.js": workloads.NODE_TEST, **crate})
    ours, node, bare = in_turns(
        20,
        grade(folder, "main.js"),
        Job(["node", "--test", "main.test.js"], folder, says="pass 12"),
        Job(["node", "-e", "0"], folder),
    )
    row("JavaScript, 12 cases", ours, "`node --test`", node, "2x")
    row("", ours, "`node -e 0`", bare)
    ours_job, cargo_job = grade(folder, "main.rs"), Job(["cargo", "test", "-q"], folder / "crate", says="12 passed")
    ours, cargo = in_turns(15, ours_job, cargo_job)
    row("Rust, unchanged", ours, "`cargo test`", cargo, "5x")
    ours, cargo = in_turns(
        15,
        editing(ours_job, folder / "main.rs", *RUST_EDIT),
        editing(cargo_job, folder / "crate/src/lib.rs", *RUST_EDIT),
    )
    row("Rust, after an edit", ours, "`cargo test`", cargo, "1.7x")
    source = (workloads.PROBLEMS / "lru-cache/reference/main.rs").read_text()
    write(folder, {"lru/main.rs": source, "crate/src/lib.rs": source + workloads.LRU_CARGO_TEST})
    ours_job = grade(folder, "lru", "--problems", workloads.PROBLEMS, "--problem", "lru-cache")
    ours, cargo = in_turns(
        15,
        editing(ours_job, folder / "lru/main.rs", *LRU_EDIT),
        editing(
            Job(["cargo", "test", "-q"], folder / "crate", says="1 passed"), folder / "crate/src/lib.rs", *LRU_EDIT
        ),
    )
    row("The same on shipped `lru-cache`", ours, "`cargo test`, one test", cargo)


def tsx(folder: Path) -> None:
    write(folder, typescript.FILES)
    ours, peer = in_turns(
        15,
        editing(grade(folder, "main.ts"), folder / "main.ts", *typescript.EDIT),
        editing(typescript.peer(folder, PEERS), folder / "peer/main.ts", *typescript.EDIT),
    )
    row("TypeScript, after an edit", ours, "`tsx --test`", peer, "8x")


def junit(folder: Path) -> None:
    write(folder, java.FILES)
    whole = grade(folder, "class", "class", "--out", "out", says="100 passed")

    def hand_in() -> None:
        shutil.rmtree(folder / "out", ignore_errors=True)
        write(folder, {f"class/s{n}/Main.java": f"{java.SOURCE}// {next(EDITS)}\n" for n in range(100)})

    whole.before = hand_in
    ours, peer = in_turns(
        7,
        editing(grade(folder, "Main.java"), folder / "Main.java", *java.EDIT),
        editing(java.peer(folder), folder / "peer/Main.java", *java.EDIT),
    )
    row("Java, after an edit", ours, "javac and JUnit 4", peer, "3x")
    ours, sample = in_turns(3, whole, each(java.peer(folder), 10))
    row("Java, a class of 100", ours, "javac and JUnit 4 each", sample * 10, "15x")


def gcc(folder: Path) -> None:
    for number, work in enumerate(native.ROWS):
        place = write(folder / str(number), work.files())
        ours, peer = in_turns(
            9,
            editing(grade(place, work.file), place / work.file, *work.edit),
            editing(work.peer(place), place / "peer" / work.file, *work.edit),
        )
        row(work.name, ours, work.peer_name, peer, work.target)


def classes(folder: Path) -> None:
    whole = classroom(limiter(folder), "class", 1000)
    shutil.make_archive(str(folder / "download"), "zip", folder / "class")
    zipped = grade(folder, "class", "download.zip", "--out", "zip-out", says="666 passed")
    ours, from_zip, sample = in_turns(5, whole, zipped, each(Job(PYTEST, folder, says="12 passed"), 20))
    pytest = sample * 50
    if (
        sum(result["score"] for result in json.loads((folder / "class-out/results.json").read_text())["results"])
        != 4000 - 334
    ):
        sys.exit("the class was graded wrongly")
    row("Class of 1,000, a third wrong", ours, "pytest each", pytest, "60x")
    row("The same from a zip, over earlier results", from_zip, "pytest each", pytest)
    shipped = grade(
        folder,
        "class",
        "class",
        "--problems",
        workloads.PROBLEMS,
        "--problem",
        "sliding-window",
        "--out",
        "shipped-out",
        says="666 passed",
    )
    row("The same on shipped `sliding-window`", in_turns(1, shipped)[0], "pytest each, 12 cases", pytest, "20x")
    in_turns(1, *(grade(folder, "class", "class", "--shard", f"{k}/4", "--out", f"shard{k}") for k in range(1, 5)))
    row(
        "`merge` of its 4 shards, with the report",
        in_turns(5, grade(folder, "merge", *(f"shard{k}" for k in range(1, 5)), "--out", "merged"))[0],
    )
    write(folder, {"problems/p.yaml": "limits: {time_ms: 500}\n" + workloads.problem()})
    row(
        "Class of 1,000, 2% hanging for 500 ms",
        in_turns(1, classroom(folder, "hanging", 1000, wrong=workloads.HANGING, one_in=50))[0],
    )


def packages(folder: Path) -> None:
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", workloads.PANDAS], check=True)
    right, wrong = workloads.SALES, workloads.SALES.replace(".sum()", ".max()")
    write(
        folder,
        {"problems/p.yaml": workloads.sales_problem(), "main.py": right, "test_main.py": workloads.sales_tests()},
    )
    pytest = Job(PYTEST, folder, says="12 passed")
    ours, theirs = in_turns(5, grade(folder, "main.py", says="4 of 4"), pytest)
    row("Python with pandas, 12 cases", ours, "pytest", theirs)
    whole, sample = in_turns(2, classroom(folder, "class", 300, right, wrong), each(pytest, 20))
    row("Class of 300 with pandas, a third wrong", whole, "pytest each", sample * 15, "15x")


def server(folder: Path) -> None:
    whole, single = classroom(limiter(folder), "class", 1000), grade(folder, "main.py", says="4 of 4")
    sources = [path.read_text() for path in sorted(folder.glob("class/*/main.py"))]
    by_token = {judge.token(GRADE, folder, f"s{n}"): sources[n::200] for n in range(200)}
    with judge.serving(GRADE, folder) as served:
        token = next(iter(by_token))
        turns = [(asyncio.run(judge.verdict_time(served, token, workloads.PYTHON, 4)), once(single)) for _ in range(31)]
        ours, theirs = map(statistics.median, zip(*turns, strict=True))
        row("Server: Python, 12 cases, request to verdict", ours, "`grade PATH`", theirs, "1x")
        rushes, classes = zip(
            *[(asyncio.run(judge.rush(served, by_token)), once(whole)) for _ in range(5)], strict=True
        )
        if any(rush.total_score != 4000 - 334 for rush in rushes):
            sys.exit("the server graded wrongly")
        ours, theirs = statistics.median(rush.seconds for rush in rushes), statistics.median(classes)
        row("Server: 1,000 from 200 students at once", ours, "`grade class`", theirs, "0.67x")
        row("A page meanwhile, 95th percentile", statistics.median(its.page_seconds for its in rushes), target="50 ms")
        print(f"| The server's memory: {served.peak_megabytes():.0f} MB | | | | | 150 MB |")


def contest(folder: Path) -> None:
    ours, theirs = dmoj.measure(GRADE, folder)
    row("Server: a Python program, 12 cases", ours, "DMOJ's judge", theirs, "15x")


def workers(folder: Path) -> None:
    seconds = machines.measure(GRADE, folder, submissions=1000, empty_jobs=10_000)
    row("PostgreSQL: 1,000 on two one-core workers", seconds.two_workers, "one worker", seconds.one_worker, "1.7x")
    rate = 10_000 / seconds.queue_alone
    row(f"PostgreSQL: 10,000 jobs with nothing to judge, {rate:,.0f} a second", seconds.queue_alone, target="5,000 ms")


def authoring(folder: Path) -> None:
    write(folder, {f"problems/p{n}.yaml": workloads.problem() for n in range(500)})
    check, mutate, listing = in_turns(
        3,
        grade(ROOT, "check", "sliding-window"),
        grade(ROOT, "check", "sliding-window", "--mutate"),
        grade(folder, "list"),
    )
    row("`check sliding-window`", check)
    row("The same with `--mutate`", mutate, target="5,000 ms")
    row("`list`, 500 problems", listing)


def scaling(folder: Path) -> None:
    def jobs(size: int) -> list[Job]:
        steps = [[("a", 10 * n, 1, 10, True) for n in range(size * 10)]]
        cases = workloads.problem(workloads.CASES[:10] * (size // 10), per_rule=100)
        lines = "123456789 " * 10 + "\n"
        program = {
            "data/p/problem.yaml": "limits: {output_kb: 60000}\nrules: [{name: R, data: d}]",
            "echo.py": "import sys\nsys.stdout.writelines(sys.stdin)",
        }
        data = {"data/p/d/1.in": lines * size * 50, "data/p/d/1.ans": lines.replace(" \n", "\n") * size * 50}
        here = write(
            limiter(folder / str(size)),
            {"steps/p.yaml": workloads.problem(steps), "cases/p.yaml": cases, **program, **data},
        )
        single = [grade(here, "main.py", "--problems", kind) for kind in ("steps", "cases")]
        return [*single, classroom(here, "class", size), grade(here, "echo.py", "--problems", "data")]

    print("\n| Ten times the | ms | ms, larger | Time | MB, larger | Memory |\n|---|--:|--:|--:|--:|--:|")
    names = ["steps (to 100,000)", "cases (to 10,000)", "students (to 10,000)", "input and output (to 50 MB)"]
    for name, small_job, large_job in zip(names, jobs(1000), jobs(10_000), strict=True):
        small, large = in_turns(3, small_job, large_job)
        peak = megabytes(large_job)
        times = f"{small * 1e3:,.0f} | {large * 1e3:,.0f} | {large / small:.1f}x"
        print(f"| {name} | {times} | {peak:.0f} | {peak / megabytes(small_job):.1f}x |", flush=True)


def main() -> None:
    lone = (python, typing, others.suites, others.programs, others.endless, languages, tsx, junit, gcc)
    every = (*lone, classes, packages, server, contest, workers, authoring, scaling)
    sections = {section.__name__: section for section in every}
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"unknown section {unknown.pop()}; choose from {', '.join(sections)}")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    if not (PEERS / "bin/mypy").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "pytest==9.2.0", "mypy==2.5.0"], check=True)
    print("| Work | ms | Beside | ms | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    for name in sys.argv[1:] or sections:
        with tempfile.TemporaryDirectory() as folder:
            sections[name](Path(folder))


if __name__ == "__main__":
    main()
