"""Both ends of memory: counting in a small budget, and learning from very many distinct words."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..corpora import corpus
from ..process import BenchError, pairmill, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

BUDGET_MIB = 256
DISTINCT_WORDS = 60_000_000
WORDS_AT_ONCE = 1_000_000
# Enough letters to spell a different number for every word, and some more that are random.
NUMBER_LETTERS = 6
MAX_LETTERS = 10
# Shares no factor with 26, so multiplying by it shuffles the numbers below 26 ** NUMBER_LETTERS.
SHUFFLE = 190_921_993


def measure(settings: Settings) -> Iterator[Table]:
    yield count_in_budget(corpus(settings.corpora[0]), settings)
    with scratch_folder() as folder:
        file = folder / "distinct.txt"
        write_distinct_words(file, DISTINCT_WORDS)
        yield train_on_distinct_words(file, settings)


def count_in_budget(file: Path, settings: Settings) -> Table:
    title = f"count on {file.name}, with and without --memory {BUDGET_MIB}MiB"
    say(title)
    digests: set[bytes] = set()

    def check(entrant: Entrant, folder: Path) -> None:
        digests.add(hashlib.sha256((folder / "out.counts").read_bytes()).digest())
        if len(digests) > 1:
            raise BenchError(f"{file.name}: the counts file differs with budget {entrant.name}")

    count = pairmill("count", file, "--threads", settings.threads, "-o", "out.counts", "--json")
    budget = f"{BUDGET_MIB}MiB"
    results = race(
        [Entrant("none", count), Entrant(budget, [*count, "--memory", budget])],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )
    peaks = {
        name: max(run.peak_memory_bytes for run in result.runs) / 2**20
        for name, result in results.items()
    }
    if peaks[budget] > BUDGET_MIB:
        raise BenchError(f"{file.name}: count took {peaks[budget]:.0f} MiB under --memory {budget}")
    rows: list[dict[str, Cell]] = [
        {
            "Budget": name,
            "Seconds": result.seconds,
            "Highest peak, MiB": peaks[name],
            "Distinct words": result.runs[0].json()["distinctWords"],
            "Counts file": "identical",
        }
        for name, result in results.items()
    ]
    return Table(title, rows, facts={"corpus": file.name, "budgetBytes": BUDGET_MIB * 2**20})


def write_distinct_words(file: Path, words: int) -> None:
    """Seeded words of 6 to 10 letters, each after a space, no two alike."""
    seeded = np.random.default_rng(0)
    with file.open("wb") as out:
        for start in range(0, words, WORDS_AT_ONCE):
            numbers = np.arange(start, min(words, start + WORDS_AT_ONCE), dtype=np.int64)
            numbers = (numbers * SHUFFLE % 26**NUMBER_LETTERS).astype(np.uint32)
            rows = seeded.integers(26, size=(len(numbers), 1 + MAX_LETTERS), dtype=np.uint8)
            for place in range(NUMBER_LETTERS):
                numbers, rows[:, 1 + place] = np.divmod(numbers, 26)
            rows += ord("a")
            rows[:, 0] = ord(" ")
            letters = seeded.integers(NUMBER_LETTERS, MAX_LETTERS + 1, size=(len(rows), 1))
            out.write(rows[np.arange(1 + MAX_LETTERS) <= letters].tobytes())


def train_on_distinct_words(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"train on {DISTINCT_WORDS:,} distinct words ({size / 1e6:,.0f} MB), once"
    say(title)
    sizes = ["--vocab-size", str(settings.vocab_sizes[0]), "--threads", str(settings.threads)]
    result = race(
        [Entrant("train", pairmill("train", file, *sizes, "-o", ".", "--json"), once=True)],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=lambda _entrant, _folder: None,
    )["train"]
    found = result.runs[0].json()
    if found["distinctWords"] != DISTINCT_WORDS:
        raise BenchError(f"train found {found['distinctWords']:,} distinct words")
    row: dict[str, Cell] = {
        "Distinct words": found["distinctWords"],
        "Tokens": found["vocabSize"],
        "Seconds": result.seconds,
        **{f"Seconds to {phase}": float(seconds) for phase, seconds in found["phases"].items()},
        "Peak MB": result.peak_megabytes,
    }
    return Table(title, [row], facts={"corpusBytes": size, "threads": settings.threads})
