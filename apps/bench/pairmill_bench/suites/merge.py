"""The merging of a thousand ranks' counts files."""

import filecmp
import json
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..places import REPOSITORY
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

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
        yield merge_shares(file, settings)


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
            run_or_fail(
                f"counting {file.name}", command, shares, timeout_seconds=settings.timeout_seconds
            )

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
