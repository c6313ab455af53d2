"""`tokenize` in each layout against the raw one, and killed at seeded moments."""

import hashlib
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..process import BenchError, pairmill, run_or_fail, scratch_folder
from ..published import tokenizer_json
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

OUTPUTS = {"raw": "ids.bin", "megatron": "ids.bin", "llmc": "ids.bin", "datatrove": "ids.ds"}
FILES = 20
KILLS = 5
SEED = 0


def measure(settings: Settings) -> Iterator[Table]:
    file = corpus(settings.corpora[0])
    title = f"Tokenizing {file.name} by lines with GPT-2's tokenizer, in each layout"
    say(title)
    tokenize = pairmill("tokenize", tokenizer_json("gpt2"), file, "--threads", settings.threads)
    tokenize += ["--documents=lines", "--append-eos", "--json"]
    commands = {name: [*tokenize, "--layout", name, "-o", to] for name, to in OUTPUTS.items()}
    results = race(
        [Entrant(name, command) for name, command in commands.items()],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
    )
    raw = results["raw"]
    file_tokens = ["--file-tokens", str(raw.runs[0].json()["tokens"] // FILES)]
    seeded = random.Random(SEED)
    rows: list[dict[str, Cell]] = [
        {
            "Layout": name,
            "Seconds": result.seconds,
            "Time / raw": result.seconds.median / raw.seconds.median,
            "Peak MB": result.peak_megabytes,
            **killed([*commands[name], *file_tokens], raw.seconds.median, seeded, settings),
        }
        for name, result in results.items()
    ]
    yield Table(title, rows, facts={"corpus": file.name, "seed": SEED})


def killed(
    command: list[str], seconds: float, seeded: random.Random, settings: Settings
) -> dict[str, Cell]:
    """Kills a command several times in one folder, and compares its end with an undisturbed run."""
    timeout = settings.timeout_seconds
    with scratch_folder() as undisturbed, scratch_folder() as folder:
        run_or_fail("tokenize", command, undisturbed, timeout_seconds=timeout)
        kills = 0
        for _ in range(KILLS):
            quiet = subprocess.DEVNULL
            with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
                time.sleep(seeded.uniform(0.1, 0.3) * seconds)
                process.kill()
            kills += process.returncode < 0
        result = run_or_fail("tokenize", command, folder, timeout_seconds=timeout).json()
        if hashes_in(folder) != hashes_in(undisturbed):
            raise BenchError("a run that was killed and resumed wrote other files")
    reused = 100 * result["bytesReused"] / result["bytes"]
    return {"Kills": kills, "Text reused, %": reused, "Files after the kills": "identical"}


def hashes_in(folder: Path) -> dict[str, str]:
    return {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.glob("ids*")
    }
