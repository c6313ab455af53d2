"""Pairmill and its peers on one training job: the gpt2 pattern, line documents."""

import functools
import sys
from dataclasses import dataclass
from pathlib import Path

from .corpora import excerpt
from .learned import Learned, bytes_per_token, first_difference, read_learned
from .peers import PEERS, install
from .process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from .race import Entrant, Result, race, say
from .report import Cell, Table
from .settings import Settings

PAIRMILL = "pairmill"
SAMPLE_BYTES = 2_000_000
# The peers never cut a word. Pairmill does on purpose, and this is the flag that stops it.
UNCUT = ["--max-word-bytes", "16MiB"]


@dataclass(frozen=True)
class Job:
    corpus: Path
    vocab_size: int
    differs: str | None = None
    """Why no peer's merges are Pairmill's on this corpus."""


def compare_trainers(job: Job, settings: Settings) -> tuple[Table, Result]:
    """The table of all trainers, and Pairmill's own runs. Unequal merges raise `BenchError`."""
    size = job.corpus.stat().st_size
    title = f"{job.corpus.name} ({size / 1e6:,.0f} MB), {job.vocab_size:,} tokens"
    say(title)
    present = [name for name in settings.peers if install(PEERS[name].package, PEERS[name].version)]
    learned: dict[str, Learned] = {}

    @functools.cache
    def uncut() -> Learned:
        """From one more run, which is not timed."""
        with scratch_folder() as folder:
            command = [*our_entrant(job, settings).command, *UNCUT]
            run_or_fail(
                f"{job.corpus.name}, with long words uncut",
                command,
                folder,
                timeout_seconds=settings.timeout_seconds,
            )
            return read_learned(folder, job.vocab_size)

    def check(entrant: Entrant, folder: Path) -> None:
        output = read_learned(folder, job.vocab_size)
        learned.setdefault(entrant.name, output)
        if entrant.name == PAIRMILL:
            require_equal(learned[PAIRMILL], output, entrant.name, job)
        elif not reason_to_differ(entrant.name, job):
            is_equal = first_difference(learned[PAIRMILL], output) is None
            require_equal(learned[PAIRMILL] if is_equal else uncut(), output, entrant.name, job)

    results = race(
        [our_entrant(job, settings), *(peer_entrant(name, job, settings) for name in present)],
        inputs=[job.corpus],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )

    sample = excerpt(job.corpus, SAMPLE_BYTES)
    ours = results[PAIRMILL]

    def row(name: str) -> dict[str, Cell]:
        result = results.get(name, Result(failure="did not install"))
        if result.failure:
            return {"Trainer": name, "Result": result.failure}
        return {
            "Trainer": name,
            "Runs": len(result.runs),
            "Seconds": result.seconds,
            "Time / Pairmill's": result.seconds.median / ours.seconds.median,
            "CPU seconds": result.cpu_seconds.median,
            "Peak MB": result.peak_megabytes,
            "Bytes per token": bytes_per_token(learned[name], sample)
            if learned[name].tokens
            else None,
            "Result": verdict(name, job, learned, ours.runs[0].json()["cutWords"]),
        }

    table = Table(
        f"{title}, {settings.threads} threads",
        [row(name) for name in [PAIRMILL, *settings.peers]],
        facts={
            "corpus": job.corpus.name,
            "corpusBytes": size,
            "vocabSize": job.vocab_size,
            "threads": settings.threads,
        },
        packages=[PEERS[name].package for name in present],
    )
    return table, ours


def our_entrant(job: Job, settings: Settings) -> Entrant:
    words = ["--pattern", "gpt2", "--documents", "lines"]
    sizes: list[Argument] = ["--vocab-size", job.vocab_size, "--threads", settings.threads]
    return Entrant(PAIRMILL, pairmill("train", job.corpus, *words, *sizes, "-o", ".", "--json"))


def peer_entrant(name: str, job: Job, settings: Settings) -> Entrant:
    return Entrant(
        name,
        [sys.executable, "-m", "pairmill_bench.peer_calls", name, job.corpus, job.vocab_size],
        env={"RAYON_NUM_THREADS": str(settings.threads), "TOKENIZERS_PARALLELISM": "true"},
        is_peer=True,
    )


def reason_to_differ(name: str, job: Job) -> str | None:
    return None if name == PAIRMILL else job.differs or PEERS[name].differs


def require_equal(ours: Learned, theirs: Learned, name: str, job: Job) -> None:
    at = first_difference(ours, theirs)
    if at is not None:
        raise BenchError(
            f"{job.corpus.name}: merge {at:,} is {ours.merges[at : at + 1]} from Pairmill, "
            f"but {theirs.merges[at : at + 1]} from {name}"
        )


def verdict(name: str, job: Job, learned: dict[str, Learned], cut_words: int) -> str:
    ours, theirs = learned[PAIRMILL], learned[name]
    if reason := reason_to_differ(name, job):
        return f"merges not compared: {reason}"
    if name == PAIRMILL:
        return f"{len(ours.merges):,} merges"
    if first_difference(ours, theirs) is None:
        return "equal merges"
    other_tokens = len(set(theirs.tokens) - set(ours.tokens))
    return (
        f"equal merges under {' '.join(UNCUT)}; by default {cut_words:,} words are cut, "
        f"the order differs, and {other_tokens:,} tokens do"
    )
