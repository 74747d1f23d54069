"""The warm interpreter. The grader's `sandbox/fork_server.rs` describes what it is sent."""

import _signal
import _socket
import gc
import posix
import resource
import sys

from . import compiling, freshness, statements, tasks, values

OWN_PID = (0x7FFF1234).to_bytes(4, sys.byteorder)
PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2
# Slow to import, and no different for having been imported before the fork.
WORTH_WARMING = freshness.STATELESS | {
    *("argparse", "contextlib", "csv", "decimal", "fileinput", "glob", "logging", "os", "pathlib", "pprint"),
    *("textwrap", "threading", "unittest"),
}

if sys.platform == "linux":
    import _ctypes

    class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
        _type_ = "l"

    class CFunction(_ctypes.CFuncPtr):
        _flags_ = _ctypes.FUNCFLAG_CDECL
        _restype_ = Long

    prctl = CFunction(_ctypes.dlsym(_ctypes.dlopen(None), "prctl"))  # type: ignore[arg-type]

    class Bytes(_ctypes._SimpleCData):  # type: ignore[type-arg]
        _type_ = "z"

    def confine(instructions: str) -> None:
        prctl(PR_SET_PDEATHSIG, Long(_signal.SIGKILL))
        if instructions != "-":
            code = Bytes(bytes.fromhex(instructions).replace(OWN_PID, posix.getpid().to_bytes(4, sys.byteorder)))
            # A `struct sock_fprog`: the number of instructions, and their address.
            program = (len(instructions) // 16).to_bytes(8, sys.byteorder) + bytes(code)
            if prctl(PR_SET_SECCOMP, Long(SECCOMP_MODE_FILTER), program) != 0:
                raise OSError("the seccomp filter was refused")

else:

    def confine(instructions: str) -> None:
        """Only Linux can."""


def fork_on_demand() -> None:
    """Returns only in a fork, with its descriptors and limits in place."""
    prepare()
    control = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, 3)
    while True:
        request, ancillary, _, _ = control.recvmsg(1 << 14, _socket.CMSG_SPACE(6 * 4))
        if not request:
            posix._exit(0)
        descriptors = memoryview(ancillary[0][2]).cast("i").tolist()
        memory, file_size, instructions, folder, *words = request.decode().split()
        warm_up(words)
        pid = posix.fork()
        if pid == 0:
            control.detach()
            for target, descriptor in enumerate(descriptors):
                posix.dup2(descriptor, target)
            posix.closerange(len(descriptors), max(descriptors) + 1)
            posix.setpgid(0, 0)
            posix.chdir(bytes.fromhex(folder))
            # A confined fork cannot change its limits, and the grader raises this one for its threads' stacks.
            cap(resource.RLIMIT_AS, int(memory), for_good=instructions == "-")
            cap(resource.RLIMIT_FSIZE, int(file_size), for_good=True)
            confine(instructions)
            return
        supervise(control, pid, descriptors)


def prepare() -> None:
    compiling.warm_up()
    # What `start.py` and `stand_in.py` have put off is loaded once, for all of the forks.
    _ = statements.Scope, values.encode
    __import__("encodings")
    __import__("codecs").lookup("utf-8")
    __import__("mmap")
    # A fork could open our log through /proc, and leave a message there for a later one.
    nowhere = posix.open("/dev/null", posix.O_RDWR)
    for descriptor in range(3):
        posix.dup2(nowhere, descriptor)
    posix.close(nowhere)


def warm_up(words: list[str]) -> None:
    for word in words:
        if word in WORTH_WARMING:
            __import__(word)
        elif word.startswith("+"):
            name, _, option = word[1:].partition(":")
            getattr(tasks.tool(name), "warm_up", len)(option)
    # The collector would otherwise touch, and so copy, every page in every fork.
    gc.freeze()


def cap(limit: int, most: int, *, for_good: bool) -> None:
    ceiling = resource.getrlimit(limit)[1]
    most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
    try:
        resource.setrlimit(limit, (most, most if for_good else ceiling))
    except ValueError:
        # macOS refuses a limit on memory.
        if sys.platform == "linux":
            raise


def supervise(control: _socket.socket, pid: int, descriptors: list[int]) -> None:
    for descriptor in descriptors:
        posix.close(descriptor)
    try:
        control.sendall(pid.to_bytes(4, "little"))
        control.recv(1)
    finally:
        posix.kill(pid, _signal.SIGKILL)
        try:  # noqa: SIM105
            posix.killpg(pid, _signal.SIGKILL)
        except OSError:
            pass
    control.sendall(posix.waitpid(pid, 0)[1].to_bytes(4, "little"))
