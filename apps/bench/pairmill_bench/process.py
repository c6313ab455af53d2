"""Runs a whole process and measures it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .places import CLI

Argument = str | int | float | Path

LAUNCHER = Path(__file__).with_name("launcher.py")


class BenchError(Exception):
    """Ends the benchmark with a message, and without a figure."""


@dataclass(frozen=True)
class Run:
    """A process that has ended."""

    seconds: float
    cpu_seconds: float
    peak_memory_bytes: int
    """Resident memory, mapped files included. Of several processes, that of the largest."""
    exit_code: int
    """Negative for a signal."""
    timed_out: bool
    stdout: str
    stderr: str

    @property
    def failure(self) -> str | None:
        """Why the process gave no result, in a few words."""
        if self.timed_out:
            return f"did not finish in {self.seconds:.0f} s"
        if self.exit_code < 0:
            return f"killed by signal {-self.exit_code} after {self.seconds:.0f} s"
        return f"failed with exit code {self.exit_code}" if self.exit_code else None

    def json(self) -> dict[str, Any]:
        """The object that the process printed, as Pairmill does under `--json`."""
        result: dict[str, Any] = json.loads(self.stdout)
        return result


def pairmill(*arguments: Argument) -> list[str]:
    """The command line of the bundled CLI."""
    return ["node", str(CLI), *map(str, arguments)]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pairmill-bench-") as folder:
        yield Path(folder)


def run(
    command: Sequence[Argument],
    folder: Path,
    *,
    timeout_seconds: float,
    env: Mapping[str, str] | None = None,
) -> Run:
    """Runs `command` in `folder`. At the time-out, it and its children get SIGKILL."""
    with tempfile.NamedTemporaryFile("r") as usage:
        launch = [sys.executable, "-I", "-S", LAUNCHER, usage.name, timeout_seconds, *command]
        launcher = subprocess.run(
            [str(argument) for argument in launch],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if launcher.returncode:
            raise BenchError(f"could not start {command[0]}\n{launcher.stderr}")
        seconds, cpu_seconds, peak_bytes, exit_code, timed_out = usage.read().split()
    return Run(
        seconds=float(seconds),
        cpu_seconds=float(cpu_seconds),
        peak_memory_bytes=int(peak_bytes),
        exit_code=int(exit_code),
        timed_out=timed_out == "1",
        stdout=launcher.stdout,
        stderr=launcher.stderr,
    )


def run_or_fail(
    purpose: str, command: Sequence[Argument], folder: Path, *, timeout_seconds: float
) -> Run:
    """Runs a command without which the benchmark cannot go on."""
    ran = run(command, folder, timeout_seconds=timeout_seconds)
    if ran.failure:
        raise BenchError(f"{purpose}: {ran.failure}\n{ran.stderr[-2000:]}")
    return ran
