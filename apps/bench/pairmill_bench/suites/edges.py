"""The two ends of the range: a file so small that start-up is the cost, and one enormous word."""

import random
from collections.abc import Iterator

from ..corpora import corpus, excerpt
from ..process import scratch_folder
from ..report import Table
from ..settings import Settings
from ..trainers import Job, compare_trainers

SMALL_BYTES = 1_000_000
DNA_VOCAB_SIZE = 4096


def measure(settings: Settings) -> Iterator[Table]:
    with scratch_folder() as folder:
        source = corpus(settings.corpora[0])
        small = folder / f"{source.stem}-excerpt.txt"
        small.write_bytes(excerpt(source, SMALL_BYTES))
        yield compare_trainers(Job(small, settings.vocab_sizes[0]), settings)[0]

        dna = folder / "dna.txt"
        dna_bytes = settings.dna_megabytes * 1_000_000
        dna.write_bytes(random.Random(0).randbytes(dna_bytes).translate(b"ACGT" * 64))
        job = Job(dna, DNA_VOCAB_SIZE, differs="Pairmill counts the word in 64 KiB pieces")
        yield compare_trainers(job, settings)[0]
