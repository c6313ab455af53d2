"""Counting one large document with the splits of published tokenizers, against o200k."""

from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import Argument, pairmill, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings
from .like import PUBLISHED, SHAPES, shaped

NANOCHAT = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,2}"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
)
# For time and for memory, as a multiple of o200k's.
GOAL = 2.0
DIGITS_GOAL = 1.25


def measure(settings: Settings) -> Iterator[Table]:
    with scratch_folder() as folder:
        likes = {name: fetch() for name, fetch in PUBLISHED.items()}
        likes |= {name: shaped(steps, folder / name) for name, steps in SHAPES.items()}
        variants: dict[str, list[Argument]] = {
            "o200k": [],
            "--digits 1": ["--digits", 1],
            "--digits 2": ["--digits", 2],
            "nanochat's regex": ["--regex", NANOCHAT],
            "qwen35": ["--pattern", "qwen35"],
            **{f"Like {name}": ["--like", like] for name, like in likes.items()},
        }
        yield count(corpus(settings.corpora[0]), variants, settings)


def count(file: Path, variants: dict[str, list[Argument]], settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"Counting {file.name} ({size / 1e6:,.0f} MB) as one document"
    say(title)
    command = pairmill("count", file, "--documents", "file", "--threads", settings.threads)
    command += ["-o", "words.counts", "--no-checkpoint", "--json"]
    results = race(
        [Entrant(name, [*command, *flags]) for name, flags in variants.items()],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )
    o200k = results["o200k"]
    rows: list[dict[str, Cell]] = []
    for name, result in results.items():
        time = result.seconds.median / o200k.seconds.median
        memory = result.peak_megabytes.median / o200k.peak_megabytes.median
        goal = DIGITS_GOAL if name.startswith("--digits") else GOAL
        rows.append(
            {
                "Splits": name,
                "Seconds": result.seconds,
                "Of which counting": result.phase_seconds("count"),
                "Peak MB": result.peak_megabytes,
                "Time / o200k's": time,
                "Memory / o200k's": memory,
                "Goal": f"{goal}, {'met' if max(time, memory) <= goal else 'missed'}",
                "Distinct words": result.runs[0].json()["distinctWords"],
            }
        )
    return Table(title, rows, facts={"corpus": file.name, "corpusBytes": size})
