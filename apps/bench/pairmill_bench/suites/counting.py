"""The counting phase alone: several threads against one, and each pattern against gpt2."""

from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import pairmill
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

PATTERNS = ["gpt2", "o200k", "cl100k", "qwen2"]
# Enough merges to show that the counts agree, and few enough that learning is soon over.
VOCAB_SIZE = 300


def measure(settings: Settings) -> Iterator[Table]:
    for file in [corpus(name) for name in settings.corpora]:
        yield count(file, settings)


def count(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"Counting {file.name} ({size / 1e6:,.0f} MB)"
    say(title)
    pairs = [*((pattern, settings.threads) for pattern in PATTERNS), ("gpt2", 1)]
    variants = {f"{pattern}, threads={threads}": (pattern, threads) for pattern, threads in pairs}
    checks = {pattern: same_output("tokenizer.json", file) for pattern in PATTERNS}

    def check(entrant: Entrant, folder: Path) -> None:
        pattern, _ = variants[entrant.name]
        checks[pattern](entrant, folder)

    train = pairmill("train", file, "--documents", "lines", "--vocab-size", VOCAB_SIZE, "--json")
    results = race(
        [
            Entrant(name, [*train, "--pattern", pattern, "--threads", threads, "-o", "."])
            for name, (pattern, threads) in variants.items()
        ],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )

    baseline = next(iter(results.values())).phase_seconds("count").median
    rows: list[dict[str, Cell]] = []
    for name, (pattern, threads) in variants.items():
        seconds = results[name].phase_seconds("count")
        rows.append(
            {
                "Pattern": pattern,
                "Threads": threads,
                "Seconds": seconds,
                "MB/s": size / 1e6 / seconds.median,
                "Time / first row's": seconds.median / baseline,
                "Distinct words": results[name].runs[0].json()["distinctWords"],
            }
        )
    return Table(title, rows, facts={"corpus": file.name, "corpusBytes": size})
