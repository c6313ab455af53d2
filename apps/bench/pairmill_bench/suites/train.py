"""Whole training runs, beside the peers."""

from collections.abc import Iterator

from ..corpora import corpus
from ..report import Table
from ..settings import Settings
from ..trainers import Job, compare_trainers


def measure(settings: Settings) -> Iterator[Table]:
    for file in [corpus(name) for name in settings.corpora]:
        for vocab_size in settings.vocab_sizes:
            table, ours = compare_trainers(Job(file, vocab_size), settings)
            yield table
            phases = ours.runs[0].json()["phases"]
            yield Table(
                f"{table.title}: Pairmill's phases",
                [{"Phase": phase, "Seconds": ours.phase_seconds(phase)} for phase in phases],
                facts=table.facts,
            )
