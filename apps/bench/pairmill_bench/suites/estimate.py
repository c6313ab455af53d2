"""Forecasts from a twentieth of each corpus, beside the run that they forecast."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow

from ..corpora import corpus
from ..process import Argument, pairmill, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings
from .formats import documents

SAMPLED_SHARE = 0.05
SHARDS = 32
# The label and the unit of each figure that both commands print.
FIGURES = {
    "bytes": ("Text, MB", 1e6),
    "distinctWords": ("Distinct words", 1),
    "peakMemoryBytes": ("Peak memory, MB", 1e6),
    "seconds": ("Seconds", 1),
}


def measure(settings: Settings) -> Iterator[Table]:
    files = [corpus(name) for name in settings.corpora]
    for file in files:
        yield compare(file.name, [file], settings)
    with scratch_folder() as folder:
        say(f"Writing {files[0].name} as shards")
        name = f"{files[0].name} as {SHARDS} .jsonl.zst shards"
        yield compare(name, write_shards(files[0], folder), settings)


def write_shards(file: Path, folder: Path) -> list[Path]:
    """Each shard is an unbroken part of the file, so the shards differ as its parts do."""
    size, position = file.stat().st_size, 0

    def shard_of(text: str) -> Path:
        nonlocal position
        index = position * SHARDS // size
        position += len(text.encode())
        return folder / f"part-{index:02}.jsonl.zst"

    for shard, texts in groupby(documents(file), shard_of):
        with pyarrow.CompressedOutputStream(str(shard), "zstd") as output:
            for text in texts:
                output.write(f"{json.dumps({'text': text}, ensure_ascii=False)}\n".encode())
    return sorted(folder.iterdir())


def compare(name: str, files: list[Path], settings: Settings) -> Table:
    """One forecast for each of `--runs` seeds, against the median of as many real runs."""
    size = sum(file.stat().st_size for file in files)
    title = f"Estimating {name} ({size / 1e6:,.0f} MB) from {SAMPLED_SHARE:.0%} of it"
    say(title)
    sizes: list[Argument] = ["--threads", settings.threads, "--vocab-size", settings.vocab_sizes[0]]
    flags = [*files, *sizes]
    estimate = pairmill("estimate", *flags, "--probe-size", round(SAMPLED_SHARE * size), "--json")
    results = race(
        [Entrant("train", pairmill("train", *flags, "--json", "-o", "out"))]
        + [
            Entrant(f"seed {seed}", [*estimate, "--seed", seed], once=True)
            for seed in range(settings.runs)
        ],
        inputs=files,
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )
    train = results.pop("train")
    forecasts = [result.runs[0] for result in results.values()]

    def row(key: str) -> dict[str, Cell]:
        label, unit = FIGURES[key]
        real = train.spread(lambda run: run.json()[key]).median
        ranges: list[dict[str, Any]] = [run.json()[key] for run in forecasts]
        inside = sum(one["low"] <= real <= one["high"] for one in ranges)
        worst = max((one["expected"] / real - 1 for one in ranges), key=abs)
        return {
            "Figure": label,
            "Real": real / unit,
            **{bound.title(): ranges[0][bound] / unit for bound in ("low", "expected", "high")},
            "Error": f"{ranges[0]['expected'] / real - 1:+.1%}",
            "Worst error of any seed": f"{worst:+.1%}",
            "Seeds with the real value in range": f"{inside} of {len(ranges)}",
            "Widest high / low": max(one["high"] / one["low"] for one in ranges),
        }

    return Table(
        f"{title}, in {forecasts[0].seconds:.1f} s",
        [row(key) for key in FIGURES],
        facts={"corpus": name, "corpusBytes": size},
    )
