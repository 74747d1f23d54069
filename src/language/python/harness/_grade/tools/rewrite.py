"""Writes the bytecode that pytest would keep for a file of tests. None of the file runs."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

from _pytest.assertion import rewrite

from ..channel import Channel
from ..loading import Submission


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    source = Path(submission.entry)
    warnings.simplefilter("ignore")
    source_hash, code = rewrite._rewrite_test(source, None)  # type: ignore[arg-type]
    bytecode = rewrite.get_cache_dir(source) / (source.stem + rewrite.PYC_TAIL)
    bytecode.parent.mkdir()
    with bytecode.open("wb") as file:
        rewrite._write_pyc_fp(file, source_hash, code)
    channel.report("found", str(bytecode))
