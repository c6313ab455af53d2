"""What superwords cost against plain training, and the tokens that they save on held-out text."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import BenchError, pairmill, run_or_fail, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings
from .passes import write_spread_lines

VOCAB_SIZE = 65_536
SUPERWORDS = VOCAB_SIZE // 5
HELD_OUT_EVERY = 20


def measure(settings: Settings) -> Iterator[Table]:
    rows: list[dict[str, Cell]] = []
    for name in settings.corpora:
        for scale in settings.scales:
            say(f"Superwords on {name} at a scale of {scale}")
            with scratch_folder() as folder:
                write_spread_lines(folder / "all.txt", corpus(name), scale)
                divide(folder / "all.txt", folder / "train.txt", folder / "held.txt")
                rows.append({"Corpus": corpus(name).name, **compare(folder, settings)})
    title = f"{SUPERWORDS:,} superwords of {VOCAB_SIZE:,} tokens, against none"
    yield Table(title, rows, facts={"threads": settings.threads})


def divide(text: Path, train: Path, held: Path) -> None:
    """Sets aside every twentieth run of about 256 KiB of lines."""
    with text.open("rb") as source, train.open("wb") as kept, held.open("wb") as aside:
        for index, lines in enumerate(iter(lambda: source.readlines(1 << 18), [])):
            (kept if (index + 1) % HELD_OUT_EVERY else aside).writelines(lines)
    text.unlink()


def compare(folder: Path, settings: Settings) -> dict[str, Cell]:
    text = folder / "train.txt"
    sizes = ["--vocab-size", str(VOCAB_SIZE), "--threads", str(settings.threads)]
    train = pairmill("train", text, *sizes, "-o", "out", "--json")

    def keep(entrant: Entrant, ran_in: Path) -> None:
        shutil.copytree(ran_in / "out", folder / entrant.name, dirs_exist_ok=True)

    results = race(
        [Entrant("plain", train), Entrant("super", [*train, "--superwords", SUPERWORDS])],
        inputs=[text],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=keep,
    )
    plain, spanning = results["plain"], results["super"]
    if spanning.runs[0].json()["superwords"] != SUPERWORDS:
        raise BenchError("the corpus is too small for that many superwords")
    command = pairmill("eval", "plain", "super", "--on", "held.txt", "--json")
    evaluation = run_or_fail("pairmill eval", command, folder, timeout_seconds=600).json()
    before, after = (each["results"][0]["tokens"] for each in evaluation["tokenizers"])
    return {
        "MB": text.stat().st_size / 1e6,
        "Plain seconds": plain.seconds,
        "Seconds": spanning.seconds,
        "Time / plain": spanning.seconds.median / plain.seconds.median,
        "Plain peak MB": plain.peak_megabytes,
        "Peak MB": spanning.peak_megabytes,
        "Memory / plain": spanning.peak_megabytes.median / plain.peak_megabytes.median,
        "Passes": spanning.runs[0].json()["passes"],
        "Tokens saved, %": 100 * (1 - after / before),
    }
