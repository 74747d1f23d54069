"""What a process does with each request."""

import gc
import sys
from time import monotonic, process_time

from . import chance, faults
from .channel import Channel, flush
from .loading import Submission
from .stdin import Stdin
from .steps import Steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TOOL_MODULES = {"mypy": "type_check", "pytest": "unit_tests"}
# What takes this many seconds to build takes a while to tear down, and the case would be charged for it.
LONG_CASE = 0.05


def serve() -> None:
    # So that collecting a case's garbage looks at nothing older.
    gc.freeze()
    channel = Channel()
    header = channel.answer(reusable=True)
    submission = submission_for(header, channel)
    worker = Worker(channel, submission)
    # The collector then runs at the same points, whatever came before.
    gc.collect()
    while True:
        worker.handle(header)
        header = channel.answer(reusable=not submission.tainted)


def submission_for(header: "dict[str, Any]", channel: Channel) -> Submission:
    sources = header["entry"], header["module"], header["files"]
    if not header["entry"].lower().endswith(".ipynb"):
        return Submission(*sources)
    from .notebook import Notebook

    notebook = Notebook(*sources)
    notebook.begin(channel)
    return notebook


def tool(name: str) -> "Any":
    return __import__(f"_grade.tools.{TOOL_MODULES.get(name, name)}", fromlist=["run"])


class Worker:
    def __init__(self, channel: Channel, submission: Submission) -> None:
        self.channel, self.submission = channel, submission
        self.stdin = Stdin(channel)
        # Kept, so that what a case has built is freed only if the process is to be used again.
        self.steps: Steps | None = None
        self.recursion_limit = sys.getrecursionlimit()
        self.stdout: Any = sys.stdout

    def handle(self, header: "dict[str, Any]") -> None:
        started, is_program = monotonic(), header["task"] == "program"
        # So that what steps printed before a crash is not lost with it. A program may print far more.
        if self.stdout.line_buffering == is_program:
            self.stdout.reconfigure(line_buffering=not is_program)
        if is_program:
            self.run_program(header)
        else:
            self.run_task(header)
        self.submission.tainted |= monotonic() - started > LONG_CASE and process_time() > LONG_CASE
        if not self.submission.tainted:
            self.steps = None
            sys.setrecursionlimit(self.recursion_limit)
            self.submission.unload()

    def run_task(self, header: "dict[str, Any]") -> None:
        try:
            if header["task"] == "steps":
                self.run_steps(header)
            elif header["task"] == "compile":
                self.compile()
            else:
                self.run_tool(header)
        except BaseException as error:
            self.submission.tainted = True
            self.report(error)

    def begin(self, header: "dict[str, Any]") -> None:
        chance.restart(header["seed"])
        if self.submission.watch.may_read:
            self.stdin.rewind()
        if header["marks_prompts"]:
            self.stdin.mark_prompts()

    def report(self, error: BaseException) -> None:
        # Either can strike in the middle of the standard library's own work.
        self.submission.tainted |= isinstance(error, MemoryError | RecursionError)
        self.channel.report("raised", faults.describe(error, self.submission))

    def compile(self) -> None:
        self.submission.check_syntax()
        self.channel.send('"loaded"')

    def run_tool(self, header: "dict[str, Any]") -> None:
        # No request follows a tool's, and tidying up for one would copy many of the fork server's pages.
        self.submission.tainted = True
        run = tool(header["task"]).run
        # Only now, as a fork server may have imported the tool already.
        self.begin(header)
        run(self.channel, self.submission, header)

    def run_steps(self, header: "dict[str, Any]") -> None:
        channel, watch = self.channel, self.submission.watch
        if self.steps:
            # A case that was weighed is being run again.
            self.steps = None
            self.submission.unload()
        self.begin(header)
        if header["metered"]:
            # The process takes no other case, and the watch's own notes would be weighed.
            self.submission.tainted = True
            __import__("_tracemalloc").start()
        self.steps = steps = Steps(self.submission, header, self.stdin.rewind)
        if watch.is_tainted or watch.may_print:
            channel.mark_output()
        channel.write(b'"loaded"\n')
        for action in channel.actions(header["metered"]):
            try:
                reply = steps.act(action)
                if watch.is_tainted or watch.may_print:
                    channel.mark_output()
                channel.write(reply)
            except BaseException as error:
                self.report(error)

    def run_program(self, header: "dict[str, Any]") -> None:
        """If it may have threads to wait for or files to flush, it leaves through the interpreter's own exit."""
        self.begin(header)
        try:
            self.submission.install()
            sys.argv += header["args"]
            steps = Steps(self.submission, header, self.stdin.rewind)
            for action in self.channel.actions():
                self.channel.write(steps.act(action))
            self.submission.run_as_program()
        except SystemExit as error:
            if error.code not in (None, 0):
                self.report(error)
                raise SystemExit(error.code if isinstance(error.code, int) else 1) from None
        except BaseException as error:
            self.report(error)
            raise SystemExit(1) from None
        finally:
            # A stand-in for the output may pass its text to the real one, which the interpreter's exit could overlook.
            for stream in (vars(sys).get("stdout"), self.stdout, vars(sys).get("stderr")):
                flush(stream)
        if self.submission.tainted or not header["may_stay"]:
            raise SystemExit
