"""The speed of published pipelines: counting against o200k, and encoding against tokenizers."""

from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..documents import documents_from, write_jsonl
from ..places import CORE
from ..process import Argument, BenchError, pairmill, scratch_folder
from ..published import tokenizer_json
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings
from .encoding import NODE, PYTHON, TEXT_BYTES
from .like import likes_in

NANOCHAT = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}{1,2}"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+"
)
# For time and for memory, as a multiple of o200k's.
GOAL = 2.0
DIGITS_GOAL = 1.25


def measure(settings: Settings) -> Iterator[Table]:
    with scratch_folder() as folder:
        variants: dict[str, list[Argument]] = {
            "o200k": [],
            "--digits 1": ["--digits", 1],
            "--digits 2": ["--digits", 2],
            "nanochat's regex": ["--regex", NANOCHAT],
            "qwen35": ["--pattern", "qwen35"],
            **{f"Like {name}": ["--like", like] for name, like in likes_in(folder).items()},
        }
        yield count(corpus(settings.corpora[0]), variants, settings)
    yield encode(settings)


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


def encode(settings: Settings) -> Table:
    documents, size = documents_from(settings.corpora, TEXT_BYTES)
    title = f"Encoding {size / 1e6:,.1f} MB on one thread, from a cold cache"
    say(title)
    with scratch_folder() as folder:
        text = write_jsonl(documents, folder / "text.jsonl")
        rows = [speed_of(name, text, size, settings) for name in ("llama2", "gemma3")]
    return Table(title, rows, facts={"textBytes": size}, packages=["tokenizers"])


def speed_of(name: str, text: Path, size: int, settings: Settings) -> dict[str, Cell]:
    job = [str(tokenizer_json(name)), "none", str(text)]
    one_thread = {"TOKENIZERS_PARALLELISM": "false"}
    ran = race(
        [
            Entrant("Pairmill", [*NODE, "pairmill", *job, CORE]),
            Entrant("tokenizers", [*PYTHON, "tokenizers", *job], one_thread, once=True),
        ],
        inputs=[text],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )
    if len({run.json()["ids"] for result in ran.values() for run in result.runs}) > 1:
        raise BenchError(f"{name}: the timed runs gave different ids")
    ours, theirs = (
        ran[library].spread(lambda run: size / 1e6 / run.json()["seconds"])
        for library in ("Pairmill", "tokenizers")
    )
    return {
        "Tokenizer": name,
        "Pairmill, MB/s": ours,
        "tokenizers, MB/s": theirs,
        "Times as fast": ours.median / theirs.median,
    }
