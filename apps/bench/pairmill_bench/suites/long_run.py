"""A corpus ten times over in one file: how the time grows, and what its checkpoints cost."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import pairmill, scratch_folder
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

COPIES = 10
# A fast machine ends the long run before the default interval has passed once.
SHORT_INTERVAL_SECONDS = 10
ONCE = "once"
DEFAULTS = f"{COPIES} times"
UNSAVED = f"{COPIES} times, --no-checkpoint"
OFTEN = f"{COPIES} times, --checkpoint-every {SHORT_INTERVAL_SECONDS}"


def measure(settings: Settings) -> Iterator[Table]:
    file = corpus(settings.corpora[0])
    with scratch_folder() as folder:
        long = folder / f"{file.stem}-{COPIES}-times.txt"
        with long.open("wb") as out:
            for _ in range(COPIES):
                with file.open("rb") as source:
                    shutil.copyfileobj(source, out)
        yield compare(file, long, settings)


def compare(file: Path, long: Path, settings: Settings) -> Table:
    title = f"train on {file.name}, once and {COPIES} times over"
    say(title)
    same_tokenizer = same_output("tokenizer.json", file)
    saves: dict[str, int] = {}

    def check(entrant: Entrant, folder: Path) -> None:
        saves[entrant.name] = saves_in(folder / "trace.json")
        if entrant.name != ONCE:
            same_tokenizer(entrant, folder)

    sizes = ["--vocab-size", str(settings.vocab_sizes[0]), "--threads", str(settings.threads)]
    train = pairmill("train", *sizes, "-o", ".", "--json", "--trace", "trace.json")
    results = race(
        [
            Entrant(ONCE, [*train, file]),
            Entrant(DEFAULTS, [*train, long]),
            Entrant(UNSAVED, [*train, long, "--no-checkpoint"]),
            Entrant(OFTEN, [*train, long, "--checkpoint-every", SHORT_INTERVAL_SECONDS]),
        ],
        inputs=[file, long],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )

    rows: list[dict[str, Cell]] = []
    for name, result in results.items():
        cost = result.seconds.median / results[UNSAVED].seconds.median - 1
        rows.append(
            {
                "Corpus": name,
                "MB": result.runs[0].json()["bytes"] / 1e6,
                "Seconds": result.seconds,
                "Time / first row's": result.seconds.median / results[ONCE].seconds.median,
                "Files saved": None if name == UNSAVED else saves[name],
                "Cost of checkpoints, %": 100 * cost if name in (DEFAULTS, OFTEN) else None,
                "Peak MB": result.peak_megabytes,
            }
        )
    return Table(title, rows, facts={"corpus": file.name, "threads": settings.threads})


def saves_in(trace: Path) -> int:
    return sum(event["name"] == "saved" for event in json.loads(trace.read_text())["traceEvents"])
