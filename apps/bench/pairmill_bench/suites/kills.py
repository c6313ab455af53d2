"""SIGKILL at seeded moments, each followed by the same command again.

Kills come in chains: one folder suffers several, until a run gets to its end. Any damage that one
of them did is still there then, so one comparison judges them all.
"""

import gzip
import json
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..distinct_words import write_distinct_words
from ..documents import documents_of, write_jsonl
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..race import say
from ..report import Cell, Table
from ..settings import Settings

SEED = 0
TEXT_BYTES = 12_000_000
MAX_CHAIN = 25
# A kill comes within this share of an undisturbed run's time, after the first line of progress.
MAX_DELAY_SHARE = 0.5
POLL_SECONDS = 0.002
PHASES = {"count": "counting", "encode": "encoding", "superwords": "learning", "learn": "learning"}


def measure(settings: Settings) -> Iterator[Table]:
    seeded = random.Random(SEED)
    rows: list[dict[str, Cell]] = []
    with scratch_folder() as inputs:
        jobs = jobs_in(inputs, corpus(settings.corpora[0]), settings)
        for name, (share, command) in jobs.items():
            say(f"Killing: {name}")
            kills = round(share * settings.kills)
            rows.append({"Job": name, **kill_often(command, kills, seeded, settings)})
    title = f"{settings.kills:,} kills, each followed by the same command"
    yield Table(title, rows, facts={"kills": settings.kills, "seed": SEED})


def jobs_in(folder: Path, source: Path, settings: Settings) -> dict[str, tuple[float, list[str]]]:
    """Writes the inputs. Each job has its share of the kills, and writes to `out`."""
    import pyarrow
    import pyarrow.parquet

    documents = documents_of(source, TEXT_BYTES)
    text, records = folder / "a.txt", write_jsonl(documents, folder / "a.jsonl")
    text.write_text("".join(documents), encoding="utf-8")
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(records.read_bytes(), 1))
    table = pyarrow.table({"text": documents})
    pyarrow.parquet.write_table(table, folder / "a.parquet", row_group_size=50)
    write_distinct_words(folder / "words.txt", 2_000_000)
    nodes = [
        {"id": "text", "op": "source", "paths": str(text)},
        {"id": "records", "op": "source", "paths": str(records)},
        {"id": "some", "op": "sample", "inputs": "records", "fraction": 0.5},
        {"id": "both", "op": "mix", "inputs": ["text", "some"], "weights": {"some": 2.5}},
        {"id": "out", "op": "train", "inputs": "both"},
    ]
    (folder / "recipe.json").write_text(json.dumps({"nodes": nodes}))
    base = pairmill("train", text, "-o", "base", "--no-checkpoint")
    run_or_fail("a tokenizer", base, folder, timeout_seconds=settings.timeout_seconds)

    common: list[Argument] = ["--json", "--threads", settings.threads, "--shard-size=1MiB"]
    saving = [*common, "--checkpoint-every=0.1"]

    def train(*arguments: Argument) -> list[str]:
        return pairmill("train", *arguments, *saving, "-o", "out")

    # A recipe's paths start at its folder, so each chain has a copy.
    recipe = pairmill("run", "recipe.json", *saving)
    copy = ["sh", "-c", 'cp "$0" . && exec "$@"', str(folder / "recipe.json")]
    tokenize = ["tokenize", folder / "base", records, "--layout=megatron", "--file-tokens=100000"]
    return {
        "Text": (0.15, train(text)),
        "Gzipped JSON Lines": (0.15, train(folder / "a.jsonl.gz")),
        "Parquet": (0.15, train(folder / "a.parquet")),
        "Passes": (0.05, train(folder / "words.txt", "--vocab-size=1000", "--memory=170MiB")),
        "Superwords": (0.1, train(text, "--vocab-size=8000", "--superwords=1600")),
        "SentencePiece": (0.15, train(text, "--sentencepiece", "--documents=lines")),
        "A recipe": (0.1, [*copy, *recipe]),
        "tokenize": (0.15, pairmill(*map(str, tokenize), *common, "-o", "out/ids.bin")),
    }


def kill_often(
    command: list[str], kills: int, seeded: random.Random, settings: Settings
) -> dict[str, Cell]:
    timeout = settings.timeout_seconds
    with scratch_folder() as folder:
        undisturbed = run_or_fail("an undisturbed run", command, folder, timeout_seconds=timeout)
        expected = outputs_in(folder)
    if "--memory=170MiB" in command and not undisturbed.json().get("passes"):
        raise BenchError("the job that was to make passes made none")
    moments: Counter[str] = Counter()
    results = []
    while moments.total() < kills:
        with scratch_folder() as folder:
            for _ in range(min(MAX_CHAIN, kills - moments.total())):
                delay = seeded.uniform(0, MAX_DELAY_SHARE * undisturbed.seconds)
                if not (moment := kill(command, folder, delay)):
                    break
                moments[moment] += 1
            else:
                run_to_end(command, folder, timeout)
            if outputs_in(folder) != expected:
                raise BenchError(f"a run that was killed and resumed gave other files: {command}")
            results.append(json.loads((folder / "result.json").read_bytes()))
    # A recipe gives each tokenizer's figures apart.
    merges = [each.get("results", {}).get("out", each).get("mergesReused", 0) for each in results]
    return {
        "Kills": moments.total(),
        **{f"While {moment}": count for moment, count in sorted(moments.items())},
        "Chains": len(results),
        "Chains that reused text": sum(each["bytesReused"] > 0 for each in results),
        "Chains that reused merges": sum(count > 0 for count in merges),
        "Files": "identical",
    }


def run_to_end(command: list[str], folder: Path, timeout_seconds: float) -> None:
    ran = run_or_fail("the last run of a chain", command, folder, timeout_seconds=timeout_seconds)
    (folder / "result.json").write_text(ran.stdout)


def kill(command: list[str], folder: Path, delay_seconds: float) -> str | None:
    """Starts the command and kills it. Returns what it was doing, or None if it finished."""
    log = folder / "progress.jsonl"
    with (
        (folder / "result.json").open("wb") as result,
        log.open("wb") as sink,
        subprocess.Popen(command, cwd=folder, stdout=result, stderr=sink) as process,
    ):
        try:
            while process.poll() is None and log.stat().st_size == 0:
                time.sleep(POLL_SECONDS)
            process.wait(delay_seconds)
        except subprocess.TimeoutExpired:
            pass
        finally:
            process.kill()
    events = [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]]
    # The early warning of passes is the only one that such a run may give.
    warnings = [each for each in events if each["type"] == "warning"]
    if process.returncode > 0 or any("a sample says" not in each["message"] for each in warnings):
        raise BenchError(f"a resumed run went wrong:\n{log.read_text()[-2000:]}")
    if process.returncode == 0:
        return None
    if any(folder.rglob(f".pairmill-*-{process.pid}-*.tmp")):
        return "writing a file"
    phases = [each["phase"] for each in events if each["type"] == "progress"]
    return PHASES.get(phases[-1] if phases else "", "doing something else")


def outputs_in(folder: Path) -> dict[str, bytes]:
    """Without the journal of `tokenize`, and files that a killed run left half written."""
    return {file.name: file.read_bytes() for file in (folder / "out").glob("[!.]*")}
