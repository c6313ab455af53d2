"""SIGKILL at seeded moments, each followed by the same command again.

Kills come in chains: one folder suffers many, and is then allowed to finish. Any damage that one
of them did is still there at the end, so one comparison judges them all.
"""

import json
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..corpora import corpus
from ..process import BenchError, pairmill, run_or_fail, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

KILLS = 100
SEED = 0
# A chain's aims, in two rounds, since a folder that is learning never counts again.
ROUNDS = [["counting"] * 13 + ["saving"] * 7, ["learning"] * 5]
# A little over the time between saves, so that some runs add to the checkpoint and some do not.
MAX_DELAY_SECONDS = 1.3
POLL_SECONDS = 0.002
PHASES = {"count": "counting", "load": "loading", "learn": "learning"}


@dataclass(frozen=True)
class Chain:
    command: list[str]
    folder: Path
    timeout_seconds: float

    def kill(self, aim: str, delay_seconds: float) -> str | None:
        """Starts the command and kills it. Returns what it was doing, or None if it finished."""
        log = self.folder / "progress.jsonl"
        with (
            log.open("wb") as sink,
            subprocess.Popen(
                self.command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=sink
            ) as process,
        ):
            try:
                self.wait_for(aim, delay_seconds, process, log)
            finally:
                process.kill()
        if process.returncode > 0 or '"type":"warning"' in log.read_text():
            raise BenchError(f"a resumed run went wrong:\n{log.read_text()[-2000:]}")
        if process.returncode == 0:
            return None
        return "saving" if self.half_written(process.pid) else phase_in(log)

    def wait_for(
        self, aim: str, delay_seconds: float, process: subprocess.Popen[bytes], log: Path
    ) -> None:
        deadline = time.monotonic() + self.timeout_seconds
        due = deadline
        while process.poll() is None and time.monotonic() < due:
            phase = phase_in(log)
            is_too_late = aim != "learning" and phase in ("loading", "learning")
            if is_too_late or (aim == "saving" and self.half_written(process.pid)):
                return
            if phase == aim:
                due = min(due, time.monotonic() + delay_seconds)
            time.sleep(POLL_SECONDS)
        if time.monotonic() >= deadline:
            raise BenchError(f"a resumed run was not {aim} after {self.timeout_seconds} s")

    def half_written(self, pid: int | str = "*") -> list[Path]:
        return list(self.folder.glob(f".pairmill/*/*/.pairmill-*-{pid}-*.tmp"))


def phase_in(log: Path) -> str:
    """The phase of the last whole line of progress."""
    events = [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]]
    phases = [PHASES[event["phase"]] for event in events if event["type"] == "progress"]
    return phases[-1] if phases else "starting"


def measure(settings: Settings) -> Iterator[Table]:
    file = corpus(settings.corpora[0])
    title = f"{KILLS} kills of train on {file.name}, under --checkpoint-every 1"
    say(title)
    options = ["--vocab-size", str(settings.vocab_sizes[0]), "--threads", str(settings.threads)]
    train = pairmill("train", file, *options, "-o", ".", "--json")
    undisturbed: list[bytes] = []
    race(
        [Entrant("undisturbed", [*train, "--no-checkpoint"])],
        inputs=[file],
        runs=1,
        timeout_seconds=settings.timeout_seconds,
        check=lambda _, folder: undisturbed.append((folder / "tokenizer.json").read_bytes()),
    )

    seeded = random.Random(SEED)
    rows: list[dict[str, Cell]] = []
    all_kills: Counter[str] = Counter()
    while all_kills.total() < KILLS:
        aims = [aim for group in ROUNDS for aim in seeded.sample(group, len(group))]
        with scratch_folder() as folder:
            chain = Chain([*train, "--checkpoint-every", "1"], folder, settings.timeout_seconds)
            kills: Counter[str] = Counter()
            for aim in aims[: KILLS - all_kills.total()]:
                if not (hit := chain.kill(aim, seeded.uniform(0, MAX_DELAY_SECONDS))):
                    break
                kills[hit] += 1
            ending = finish(chain, undisturbed[0])
        if not kills:
            raise BenchError(f"{file.name} trains too quickly to be killed: give a larger corpus")
        all_kills += kills
        rows.append({"Chain": len(rows) + 1, **tally(kills), **ending})
        say(f"  {all_kills.total()} kills done")
    rows.append({"Chain": "all", **tally(all_kills)})
    yield Table(title, rows, facts={"corpus": file.name, "kills": KILLS, "seed": SEED})


def tally(kills: Counter[str]) -> dict[str, Cell]:
    moments = ["counting", "saving", "loading", "learning"]
    return {"Kills": kills.total(), **{f"While {moment}": kills[moment] for moment in moments}}


def finish(chain: Chain, expected: bytes) -> dict[str, Cell]:
    ran = run_or_fail(
        "the last run of a chain",
        chain.command,
        chain.folder,
        timeout_seconds=chain.timeout_seconds,
    )
    if (chain.folder / "tokenizer.json").read_bytes() != expected:
        raise BenchError("a run that was killed and resumed gave another tokenizer")
    result = ran.json()
    return {
        "Text reused, %": 100 * result["bytesReused"] / result["bytes"],
        "Merges reused": result["mergesReused"],
        "Half-written files left": len(chain.half_written()),
        "tokenizer.json": "identical",
    }
