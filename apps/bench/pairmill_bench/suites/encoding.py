"""Encoding on one thread from a cold cache, and `tokenize` on several, beside other encoders."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..corpora import corpus
from ..documents import documents_of, write_jsonl
from ..encoder_calls import JAVASCRIPT
from ..peers import PEERS, install
from ..places import CORE
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..published import RANKS, npm_package, ranks_file, tokenizer_json
from ..race import Entrant, Result, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

TEXT_BYTES = 50_000_000
GPT_TOKENIZER_VERSION = "3.4.0"
PYTHON = [sys.executable, "-m", "pairmill_bench.encoder_calls"]
NODE = ["node", "--input-type=module", "-e", JAVASCRIPT]


def measure(settings: Settings) -> Iterator[Table]:
    # If it does not install, its runs fail, and are listed so.
    install("gigatoken", PEERS["gigatoken"].version)
    for pattern in RANKS:
        with scratch_folder() as folder:
            write_tokenizer(pattern, folder, settings)
            for file in [corpus(name) for name in settings.corpora]:
                yield one_thread(file, folder / "tokenizer.json", pattern, settings)
                yield tokenize(file, folder / "tokenizer.json", pattern, settings)


def write_tokenizer(pattern: str, folder: Path, settings: Settings) -> None:
    if pattern == "gpt2":
        # gigatoken knows this pattern only as the published file spells it.
        shutil.copy(tokenizer_json("gpt2"), folder)
        return
    export = pairmill("export", ranks_file(pattern), "--pattern", pattern, "--to=hf", "-o", ".")
    run_or_fail("pairmill export", export, folder, timeout_seconds=settings.timeout_seconds)


def one_thread(file: Path, tokenizer: Path, pattern: str, settings: Settings) -> Table:
    documents = documents_of(file, TEXT_BYTES)
    size = sum(len(text.encode()) for text in documents)
    title = f"Encoding {size / 1e6:,.0f} MB of {file.name} with {RANKS[pattern]}, on one thread"
    say(title)
    text = write_jsonl(documents, tokenizer.with_name("text.jsonl"))
    peer = Path("not-installed")
    with suppress(BenchError):
        package = npm_package("gpt-tokenizer", GPT_TOKENIZER_VERSION)
        peer = package / f"esm/encoding/{RANKS[pattern]}.js"
    job: list[Argument] = [tokenizer, pattern, text]
    entrants = [
        Entrant("Pairmill", [*NODE, "pairmill", *job, CORE]),
        Entrant(
            f"gpt-tokenizer {GPT_TOKENIZER_VERSION}",
            [*NODE, "peer", *job, peer],
            once=True,
            is_peer=True,
        ),
        Entrant("tiktoken", [*PYTHON, "tiktoken", ranks_file(pattern), pattern, text], once=True),
        Entrant(
            "gigatoken", [*PYTHON, "gigatoken", *job], {"RAYON_NUM_THREADS": "1"}, is_peer=True
        ),
    ]
    results = race(
        entrants,
        inputs=[text],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )
    failures = without_failures(results)
    expected = results["tiktoken"].runs[0].json()["ids"]
    same = {
        name: all(ran.json()["ids"] == expected for ran in result.runs)
        for name, result in results.items()
    }
    if not same["Pairmill"]:
        raise BenchError(f"{file.name}: Pairmill's ids are not tiktoken's")
    rates = {
        name: result.spread(lambda ran: size / 1e6 / ran.json()["seconds"])
        for name, result in results.items()
    }
    rows: list[dict[str, Cell]] = [
        {
            "Encoder": name,
            "MB/s": rate,
            "Time / Pairmill's": rates["Pairmill"].median / rate.median,
            "tiktoken's ids": "yes" if same[name] else "no",
        }
        for name, rate in rates.items()
    ]
    facts: dict[str, str | int] = {"corpus": file.name, "textBytes": size, "pattern": pattern}
    return Table(title, [*rows, *failures], facts, packages=["tiktoken", "gigatoken"])


def tokenize(file: Path, tokenizer: Path, pattern: str, settings: Settings) -> Table:
    size, threads = file.stat().st_size, settings.threads
    title = f"Tokenizing {file.name} ({size / 1e6:,.0f} MB) with {RANKS[pattern]}, {threads=}"
    say(title)
    own = pairmill("tokenize", tokenizer, file, "--threads", threads, "-o", "ids.bin")
    peer: list[Argument] = [*PYTHON, "gigatoken-files", tokenizer, pattern, file]
    results = race(
        [
            Entrant("Pairmill", own),
            Entrant("gigatoken", peer, {"RAYON_NUM_THREADS": str(threads)}, is_peer=True),
        ],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=same_output("ids.bin", file),
    )
    failures = without_failures(results)
    rows: list[dict[str, Cell]] = [
        {
            "Encoder": name,
            "Seconds": result.seconds,
            "MB/s": size / 1e6 / result.seconds.median,
            "Peak MB": result.peak_megabytes,
        }
        for name, result in results.items()
    ]
    facts: dict[str, str | int] = {"corpus": file.name, "corpusBytes": size, "pattern": pattern}
    return Table(title, [*rows, *failures], facts, packages=["gigatoken"])


def without_failures(results: dict[str, Result]) -> list[dict[str, Cell]]:
    """Takes the peers that failed out of the results, and returns a row for each."""
    failed = [name for name, result in results.items() if result.failure]
    return [{"Encoder": name, "Result": results.pop(name).failure} for name in failed]
