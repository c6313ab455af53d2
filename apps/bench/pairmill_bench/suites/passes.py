"""Learning in passes: corpora whose distinct words do not fit the budget, against a free run."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..corpora import corpus
from ..distinct_words import write_distinct_words
from ..process import BenchError, pairmill, scratch_folder
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings
from .memory import DISTINCT_WORDS

UNSPACED_BYTES = 150_000_000
CHARACTERS = 6_000
LEXICON_WORDS = 200_000
WORDS_AT_ONCE = 100_000
WORDS_PER_CLAUSE = 10
FIRST_HAN = 0x4E00
FULL_STOP = 0x3002


def measure(settings: Settings) -> Iterator[Table]:
    text = corpus(settings.corpora[0])
    jobs: list[tuple[str, Callable[[Path, float], None], int, int]] = [
        (text.name, lambda file, scale: write_spread_lines(file, text, scale), 65_536, 256),
        (
            "distinct words",
            lambda file, s: write_distinct_words(file, round(s * DISTINCT_WORDS)),
            32_768,
            512,
        ),
        (
            "unspaced text",
            lambda file, s: write_unspaced(file, round(s * UNSPACED_BYTES)),
            32_768,
            256,
        ),
    ]
    rows: list[dict[str, Cell]] = []
    for name, write, vocab_size, budget_mib in jobs:
        for scale in settings.scales:
            say(f"train on {name} at a scale of {scale}, with and without --memory {budget_mib}MiB")
            with scratch_folder() as folder:
                write(folder / "corpus.txt", scale)
                row = compare(folder / "corpus.txt", vocab_size, budget_mib, settings)
            rows.append({"Corpus": name, **row})
    yield Table("train within a budget, once", rows, facts={"threads": settings.threads})


def compare(file: Path, vocab_size: int, budget_mib: int, settings: Settings) -> dict[str, Cell]:
    sizes = ["--vocab-size", str(vocab_size), "--threads", str(settings.threads)]
    train = pairmill("train", file, *sizes, "-o", ".", "--json")
    results = race(
        [Entrant("free", train), Entrant("budget", [*train, "--memory", f"{budget_mib}MiB"])],
        inputs=[file],
        runs=1,
        timeout_seconds=settings.timeout_seconds,
        check=same_output("tokenizer.json", file),
    )
    free, tight = results["free"].runs[0], results["budget"].runs[0]
    peak_mib = tight.peak_memory_bytes / 2**20
    if peak_mib > budget_mib:
        raise BenchError(f"train took {peak_mib:.0f} MiB under --memory {budget_mib}MiB")
    return {
        "MB": file.stat().st_size / 1e6,
        "Distinct words": free.json()["distinctWords"],
        "Tokens": free.json()["vocabSize"],
        "Free seconds": free.seconds,
        "Free peak, MiB": free.peak_memory_bytes / 2**20,
        "Budget, MiB": budget_mib,
        "Peak, MiB": peak_mib,
        "Passes": tight.json().get("passes", 0),
        "Seconds": tight.seconds,
        "Time / free time": tight.seconds / free.seconds,
        "CPU / free CPU": tight.cpu_seconds / free.cpu_seconds,
        "Tokenizer": "identical",
    }


def write_spread_lines(file: Path, text: Path, scale: float) -> None:
    """That fraction of the text, in runs of about a megabyte of lines from all through it."""
    with text.open("rb") as source, file.open("wb") as out:
        while lines := source.readlines(1 << 20):
            if out.tell() < scale * source.tell():
                out.writelines(lines)


def write_unspaced(file: Path, size: int) -> None:
    """Seeded text like Chinese: characters and words follow Zipf's law, and few clauses repeat."""
    seeded = np.random.default_rng(0)

    def zipf(choices: int, shape: int | tuple[int, int]) -> np.ndarray:
        weights = 1 / np.arange(3, choices + 3)
        return seeded.choice(choices, size=shape, p=weights / weights.sum())

    # A word is a row of up to four characters and a full stop. A zero is no character.
    lexicon = np.zeros((LEXICON_WORDS, 5), dtype="<u2")
    lexicon[:, :4] = FIRST_HAN + zipf(CHARACTERS, (LEXICON_WORDS, 4))
    lengths = seeded.choice([1, 2, 3, 4], size=(LEXICON_WORDS, 1), p=[0.15, 0.6, 0.15, 0.1])
    lexicon[np.arange(5) >= lengths] = 0
    with file.open("wb") as out:
        while out.tell() < size:
            words = lexicon[zipf(LEXICON_WORDS, WORDS_AT_ONCE)]
            words[seeded.integers(WORDS_PER_CLAUSE, size=WORDS_AT_ONCE) == 0, 4] = FULL_STOP
            out.write(f"{words[words > 0].tobytes().decode('utf-16-le')}\n".encode())
