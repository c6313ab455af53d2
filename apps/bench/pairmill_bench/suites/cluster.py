"""Two one-thread ranks against one, and the merging of a thousand ranks' counts files."""

import filecmp
import json
import shlex
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..places import REPOSITORY
from ..process import Argument, BenchError, pairmill, run, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

WORLD_SIZES = [1, 2]
# Enough merges to show that the counts agree, and few enough that learning is soon over.
VOCAB_SIZE = 300
FILES = 1000
BUDGET_BYTES = 512 * 2**20

# One process plays every rank in turn, which spares a thousand starts.
COUNT_SHARES = """
const [stream, distributed, file, ranks, shardSize] = JSON.parse(process.argv[1]);
const { countCorpus } = await import(stream);
const { rankShare } = await import(distributed);
for (let rank = 0; rank < ranks; rank++) {
  const cluster = rankShare({ rank, worldSize: ranks });
  await countCorpus([file], `rank-${rank}.counts`, { cluster, shardSize, threads: 1 });
}
"""


def measure(settings: Settings) -> Iterator[Table]:
    for file in [corpus(name) for name in settings.corpora]:
        yield count_on_ranks(file, settings)
        yield merge_shares(file, settings)


def launch(file: Path, world_size: int) -> list[str]:
    """All the ranks at once, in one folder and so on one checkpoint. Only rank 0 is heard."""
    train = pairmill("train", file, "--vocab-size", VOCAB_SIZE, "--threads", 1, "-o", ".", "--json")
    leader, *others = (
        shlex.join([*train, f"--rank={rank}", f"--world-size={world_size}"])
        for rank in range(world_size)
    )
    return ["sh", "-c", "".join(f"{rank} >/dev/null & " for rank in others) + f"{leader} && wait"]


def count_on_ranks(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"Counting {file.name} ({size / 1e6:,.0f} MB) on one-thread ranks"
    say(title)
    outputs: set[bytes] = set()

    def check(entrant: Entrant, folder: Path) -> None:
        outputs.add((folder / "tokenizer.json").read_bytes())
        if len(outputs) > 1:
            raise BenchError(f"{file.name}: {entrant.name} differs from the first run")

    results = race(
        [Entrant(f"world size {ranks}", launch(file, ranks)) for ranks in WORLD_SIZES],
        inputs=[file],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )
    times = [result.phase_seconds("count") for result in results.values()]
    rows: list[dict[str, Cell]] = [
        {
            "Ranks": ranks,
            "Seconds until rank 0 has all counts": seconds,
            "MB/s": size / 1e6 / seconds.median,
            "Speed / one rank's": times[0].median / seconds.median,
        }
        for ranks, seconds in zip(WORLD_SIZES, times, strict=True)
    ]
    return Table(title, rows, facts={"corpus": file.name, "corpusBytes": size})


def merge_shares(file: Path, settings: Settings) -> Table:
    size = file.stat().st_size
    title = f"Merging the counts files of {FILES:,} ranks of {file.name} ({size / 1e6:,.0f} MB)"
    say(title)
    libraries = [
        (REPOSITORY / "packages" / name / "dist/index.js").as_uri()
        for name in ["stream", "distributed"]
    ]
    arguments = json.dumps([*libraries, str(file), FILES, max(1, size // FILES)])
    preparations: list[list[Argument]] = [
        ["node", "--input-type=module", "--eval", COUNT_SHARES, arguments],
        [*pairmill("count", file, "--no-checkpoint", "-o", "whole.counts")],
    ]
    with scratch_folder() as shares:
        for command in preparations:
            ran = run(command, shares, timeout_seconds=settings.timeout_seconds)
            if ran.failure:
                raise BenchError(f"counting {file.name}: {ran.failure}\n{ran.stderr[-2000:]}")

        def check(_: Entrant, folder: Path) -> None:
            if not filecmp.cmp(folder / "sum.counts", shares / "whole.counts", shallow=False):
                raise BenchError(f"{file.name}: the sum differs from one machine's counts file")

        files = sorted(shares.glob("rank-*.counts"))
        limits: list[Argument] = ["--memory", BUDGET_BYTES, "--threads", settings.threads]
        result = race(
            [Entrant("merge", pairmill("merge", *files, *limits, "-o", "sum.counts", "--json"))],
            inputs=files,
            runs=settings.runs,
            timeout_seconds=settings.timeout_seconds,
            check=check,
        )["merge"]
        megabytes = sum(counts.stat().st_size for counts in files) / 1e6

    row: dict[str, Cell] = {
        "Files": len(files),
        "MB of counts": megabytes,
        "Distinct words": result.runs[0].json()["distinctWords"],
        "Seconds": result.seconds,
        "Peak MB": result.peak_megabytes,
        "Budget MB": BUDGET_BYTES / 1e6,
    }
    return Table(title, [row], facts={"corpus": file.name, "corpusBytes": size})
