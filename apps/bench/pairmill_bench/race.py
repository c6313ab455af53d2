"""Times several commands side by side, on equal terms."""

import hashlib
import statistics
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .process import Argument, BenchError, Run, run, scratch_folder

# Times the first entrant's time.
FAR_BEHIND = 8


@dataclass(frozen=True)
class Entrant:
    name: str
    command: Sequence[Argument]
    """Runs in a new, empty folder each time, so no run finds another's output or checkpoint."""
    env: Mapping[str, str] = field(default_factory=dict)
    once: bool = False
    """Too slow to repeat."""
    is_peer: bool = False
    """Its failure is listed, and does not end the benchmark. If it is far behind, it runs once."""


@dataclass(frozen=True)
class Spread:
    """The same quantity from several runs, in the order they ran."""

    samples: tuple[float, ...]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)


@dataclass
class Result:
    runs: list[Run] = field(default_factory=list)
    """Those that finished."""
    failure: str | None = None

    def spread(self, quantity: Callable[[Run], float]) -> Spread:
        return Spread(tuple(map(quantity, self.runs)))

    @property
    def seconds(self) -> Spread:
        return self.spread(lambda run: run.seconds)

    @property
    def cpu_seconds(self) -> Spread:
        return self.spread(lambda run: run.cpu_seconds)

    @property
    def peak_megabytes(self) -> Spread:
        return self.spread(lambda run: run.peak_memory_bytes / 1e6)

    def phase_seconds(self, phase: str) -> Spread:
        """From the result that Pairmill prints under `--json`."""
        return self.spread(lambda run: run.json()["phases"][phase])


Check = Callable[[Entrant, Path], None]


def same_output(name: str, corpus: Path) -> Check:
    """A check that every run writes the same bytes to the file `name` as the first did."""
    digests: set[bytes] = set()

    def check(entrant: Entrant, folder: Path) -> None:
        with (folder / name).open("rb") as output:
            digests.add(hashlib.file_digest(output, "sha256").digest())
        if len(digests) > 1:
            raise BenchError(f"{corpus.name}, {entrant.name}: {name} differs from the first run's")

    return check


def race(
    entrants: Sequence[Entrant],
    *,
    inputs: Sequence[Path],
    runs: int,
    timeout_seconds: float,
    check: Check | None = None,
) -> dict[str, Result]:
    """Runs the entrants in turn, `runs` times over, so that a slow minute slows them all.

    `inputs` are read into the page cache before every run. After every run that finishes, `check`
    sees its folder, and raises `BenchError` if the output is wrong.
    """
    results = {entrant.name: Result() for entrant in entrants}

    def is_too_slow(entrant: Entrant) -> bool:
        own, first = (results[each.name].runs[0].seconds for each in (entrant, entrants[0]))
        return entrant.once or (entrant.is_peer and own > FAR_BEHIND * first)

    for lap in range(runs):
        for entrant in entrants:
            result = results[entrant.name]
            if result.failure or (lap > 0 and is_too_slow(entrant)):
                continue
            warm(inputs)
            with scratch_folder() as folder:
                ran = run(entrant.command, folder, timeout_seconds=timeout_seconds, env=entrant.env)
                result.failure = ran.failure
                if ran.failure is None:
                    if check:
                        check(entrant, folder)
                    result.runs.append(ran)
                    say(f"  {entrant.name}: run {lap + 1} done")
                    continue
            message = f"{entrant.name}: {ran.failure}\n{ran.stderr[-2000:]}".rstrip()
            if not entrant.is_peer:
                raise BenchError(message)
            say(f"  {message}")
    return results


def warm(files: Iterable[Path]) -> None:
    buffer = bytearray(1 << 22)
    for file in files:
        with file.open("rb", buffering=0) as stream:
            while stream.readinto(buffer):
                pass


def say(progress: str) -> None:
    """Progress goes to stderr: stdout is for the tables."""
    print(progress, file=sys.stderr, flush=True)
