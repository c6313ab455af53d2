"""Two one-thread ranks against one."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import pairmill
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

WORLD_SIZES = [1, 2]
# Enough merges to show that the counts agree, and few enough that learning is soon over.
VOCAB_SIZE = 300


def measure(settings: Settings) -> Iterator[Table]:
    for file in [corpus(name) for name in settings.corpora]:
        yield count_on_ranks(file, settings)


def launch(file: Path, world_size: int) -> list[str]:
    """All the ranks at once, in one folder and so on one checkpoint. Only rank 0 is heard."""
    train = pairmill("train", file, "--vocab-size", VOCAB_SIZE, "--threads", 1, "-o", ".", "--json")
    leader, *others = (
        shlex.join([*train, f"--rank={rank}", f"--world-size={world_size}"])
        for rank in range(world_size)
    )
    return ["sh", "-c", "".join(f"{rank} >/dev/null & " for rank in others) + f"{leader} && wait"]


def count_on_ranks(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"Counting {file.name} ({size / 1e6:,.0f} MB) on one-thread ranks"
    say(title)
    results = race(
        [Entrant(f"world size {ranks}", launch(file, ranks)) for ranks in WORLD_SIZES],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=same_output("tokenizer.json", file),
    )
    times = [result.phase_seconds("count") for result in results.values()]
    rows: list[dict[str, Cell]] = [
        {
            "Ranks": ranks,
            "Seconds until rank 0 has all counts": seconds,
            "MB/s": size / 1e6 / seconds.median,
            "Speed / one rank's": times[0].median / seconds.median,
        }
        for ranks, seconds in zip(WORLD_SIZES, times, strict=True)
    ]
    return Table(title, rows, facts={"corpus": file.name, "corpusBytes": size})
