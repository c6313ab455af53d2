"""Counting in a small budget, inputs that are hard on one, and learning from very many words."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..awkward_inputs import INPUTS
from ..corpora import corpus
from ..distinct_words import write_distinct_words
from ..process import BenchError, Run, pairmill, run, scratch_folder
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

BUDGET_MIB = 256
DISTINCT_WORDS = 60_000_000


def measure(settings: Settings) -> Iterator[Table]:
    yield count_in_budget(corpus(settings.corpora[0]), settings)
    yield awkward_inputs(corpus(settings.corpora[0]), settings)
    with scratch_folder() as folder:
        file = folder / "distinct.txt"
        write_distinct_words(file, DISTINCT_WORDS)
        yield train_on_distinct_words(file, settings)


def count_in_budget(file: Path, settings: Settings) -> Table:
    title = f"count on {file.name}, with and without --memory {BUDGET_MIB}MiB"
    say(title)
    count = pairmill("count", file, "--threads", settings.threads, "-o", "out.counts", "--json")
    budget = f"{BUDGET_MIB}MiB"
    results = race(
        [Entrant("none", count), Entrant(budget, [*count, "--memory", budget])],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=same_output("out.counts", file),
    )
    peaks = {
        name: max(run.peak_memory_bytes for run in result.runs) / 2**20
        for name, result in results.items()
    }
    if peaks[budget] > BUDGET_MIB:
        raise BenchError(f"{file.name}: count took {peaks[budget]:.0f} MiB under --memory {budget}")
    rows: list[dict[str, Cell]] = [
        {
            "Budget": name,
            "Seconds": result.seconds,
            "Highest peak, MiB": peaks[name],
            "Distinct words": result.runs[0].json()["distinctWords"],
            "Counts file": "identical",
        }
        for name, result in results.items()
    ]
    return Table(title, rows, facts={"corpus": file.name, "budgetBytes": BUDGET_MIB * 2**20})


def awkward_inputs(text: Path, settings: Settings) -> Table:
    rows: list[dict[str, Cell]] = []
    for name, (write, budget_mib) in INPUTS.items():
        say(name)
        with scratch_folder() as folder:
            arguments = write(text, folder)
            first = train_within(arguments, budget_mib, folder, settings)
            row: dict[str, Cell] = {"Input": name, "Budget, MiB": budget_mib}
            row |= {"Peak, MiB": first.peak_memory_bytes >> 20, "Result": "trains"}
            if first.failure:
                suggested_mib = suggestion_in(first)
                second = train_within(arguments, suggested_mib, folder, settings)
                if second.failure:
                    raise BenchError(f"{name}: the suggested budget failed\n{second.stderr[-999:]}")
                row |= {"Result": "is refused", "Suggested, MiB": suggested_mib}
                row |= {"Peak then, MiB": second.peak_memory_bytes >> 20}
        say(f"  {row}")
        rows.append(row)
    return Table("train on awkward inputs, and again under the budget that a refusal gives", rows)


def train_within(arguments: list[str], budget_mib: int, folder: Path, settings: Settings) -> Run:
    flags = [f"--memory={budget_mib}MiB", f"--threads={settings.threads}", "--no-checkpoint"]
    command = pairmill("train", *arguments, *flags, "-o", "out", "--json", "--quiet")
    if "-" in arguments:
        command = ["sh", "-c", 'exec "$@" <stdin', "sh", *command]
    ran = run(command, folder, timeout_seconds=settings.timeout_seconds)
    if ran.peak_memory_bytes > budget_mib << 20:
        raise BenchError(f"train took {ran.peak_memory_bytes >> 20} MiB under {budget_mib} MiB")
    return ran


def suggestion_in(refused: Run) -> int:
    hint = json.loads(refused.stderr.splitlines()[-1]).get("hint", "")
    if not (found := re.search(r"--memory (\d+)([MG])iB", hint)):
        raise BenchError(f"a refusal names no budget:\n{refused.stderr[-999:]}")
    return int(found[1]) * (1024 if found[2] == "G" else 1)


def train_on_distinct_words(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"train on {DISTINCT_WORDS:,} distinct words ({size / 1e6:,.0f} MB), once"
    say(title)
    sizes = ["--vocab-size", str(settings.vocab_sizes[0]), "--threads", str(settings.threads)]
    result = race(
        [Entrant("train", pairmill("train", file, *sizes, "-o", ".", "--json"), once=True)],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )["train"]
    found = result.runs[0].json()
    if found["distinctWords"] != DISTINCT_WORDS:
        raise BenchError(f"train found {found['distinctWords']:,} distinct words")
    row: dict[str, Cell] = {
        "Distinct words": found["distinctWords"],
        "Tokens": found["vocabSize"],
        "Seconds": result.seconds,
        **{f"Seconds to {phase}": float(seconds) for phase, seconds in found["phases"].items()},
        "Peak MB": result.peak_megabytes,
    }
    return Table(title, [row], facts={"corpusBytes": size, "threads": settings.threads})
