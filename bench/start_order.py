"""Rewrites `start-order.txt`: the functions that run when one submission is graded. See docs/speed.md.

Usage, on x86-64 Linux: python3 bench/start_order.py
"""

import ctypes
import os
import signal
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import workloads
from rows import GRADE, ROOT, limiter, write

# From <sys/ptrace.h>, <sys/reg.h> and <sys/wait.h>.
TRACEME, PEEKUSER, POKEUSER, CONT, DETACH, SETOPTIONS = 0, 3, 6, 7, 17, 0x4200
TRACE_VFORK_CLONE_AND_EXEC, EVENT_EXEC = 0x4 | 0x8 | 0x10, 4
INSTRUCTION_POINTER = 16 * 8
ALL_THREADS = 0x40000000
BREAKPOINT = b"\xcc"

ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes, ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long


def functions() -> dict[int, list[str]]:
    """By address, which is the same in memory, as the program is not relocatable. Twins share one."""
    names = defaultdict(list)
    for line in subprocess.check_output(["nm", "--defined-only", GRADE], text=True).splitlines():
        address, kind, name = line.split()
        if kind in "tT" and name.startswith(("_ZN", "_R", "main")):
            # The optimiser's suffix changes with every edit.
            names[int(address, 16)].append(name.partition(".llvm.")[0])
    return names


def reached(addresses: list[int], folder: Path, arguments: list[str]) -> set[int]:
    """Grades with a breakpoint at each address, which is taken out when it is first hit."""
    grade = subprocess.Popen(
        [GRADE, *arguments], cwd=folder, stdout=subprocess.DEVNULL, preexec_fn=lambda: ptrace(TRACEME, 0, 0, 0)
    )
    os.waitpid(grade.pid, 0)
    ptrace(SETOPTIONS, grade.pid, 0, TRACE_VFORK_CLONE_AND_EXEC)
    memory = os.open(f"/proc/{grade.pid}/mem", os.O_RDWR)
    replaced = {address: os.pread(memory, 1, address) for address in addresses}
    for address in addresses:
        os.pwrite(memory, BREAKPOINT, address)
    ptrace(CONT, grade.pid, 0, 0)
    hits: set[int] = set()
    while True:
        thread, status = os.waitpid(-1, ALL_THREADS)
        event, stopped_by = status >> 16, os.WSTOPSIG(status)
        if not os.WIFSTOPPED(status):
            if thread == grade.pid:
                os.close(memory)
                return hits
        elif event == EVENT_EXEC:
            ptrace(DETACH, thread, 0, 0)
        elif stopped_by == signal.SIGTRAP and not event:
            address = ptrace(PEEKUSER, thread, INSTRUCTION_POINTER, 0) - len(BREAKPOINT)
            hits.add(address)
            os.pwrite(memory, replaced[address], address)
            ptrace(POKEUSER, thread, INSTRUCTION_POINTER, address)
            ptrace(CONT, thread, 0, 0)
        else:
            ptrace(CONT, thread, 0, 0 if event or stopped_by == signal.SIGSTOP else stopped_by)


def main() -> None:
    subprocess.run(["cargo", "rustc", "--release", "--bin", "grade", "--", "-Cstrip=none"], cwd=ROOT, check=True)
    names = functions()
    submissions = {
        "wrong/p/main.py": workloads.OFF_BY_ONE,
        "main.js": workloads.JAVASCRIPT,
        "main.rs": workloads.RUST,
    }
    groups: list[set[str]] = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = write(limiter(Path(temporary)), submissions)
        for arguments in [["main.py"], ["wrong"], ["main.py", "--problem", "p"], ["main.js"], ["main.rs"]]:
            # What only a first run does, to fill the caches, is left out.
            subprocess.run([GRADE, *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=False)
            called = {name for address in reached(list(names), folder, arguments) for name in names[address]}
            groups.append(called.difference(*groups))
    paragraphs = ["\n".join(sorted(group)) + "\n" for group in groups]
    (ROOT / "start-order.txt").write_text("\n".join(paragraphs))


if __name__ == "__main__":
    main()
