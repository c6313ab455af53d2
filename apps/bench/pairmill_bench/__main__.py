"""`npm run bench`: runs suites, prints their tables and saves them."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path

from .corpora import RECIPES
from .peers import PEERS
from .places import RESULTS
from .process import BenchError
from .race import say
from .report import Table, markdown, save
from .settings import Settings
from .suites import (
    balance,
    counting,
    edges,
    encoding,
    estimate,
    formats,
    gguf,
    ids,
    kills,
    layouts,
    like,
    long_run,
    memory,
    merge,
    overheads,
    passes,
    pipelines,
    pruning,
    ranks,
    sentencepiece,
    superwords,
    train,
)

SUITES: dict[str, Callable[[Settings], Iterator[Table]]] = {
    "train": train.measure,
    "counting": counting.measure,
    "formats": formats.measure,
    "ranks": ranks.measure,
    "merge": merge.measure,
    "edges": edges.measure,
    "ids": ids.measure,
    "like": like.measure,
    "pipelines": pipelines.measure,
    "balance": balance.measure,
    "pruning": pruning.measure,
    "gguf": gguf.measure,
    "encoding": encoding.measure,
    "layouts": layouts.measure,
    "estimate": estimate.measure,
    "sentencepiece": sentencepiece.measure,
    "kills": kills.measure,
    "memory": memory.measure,
    "passes": passes.measure,
    "superwords": superwords.measure,
    "overheads": overheads.measure,
    "long-run": long_run.measure,
}


def names(text: str) -> list[str]:
    return text.split(",")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="npm run bench --",
        description="Times Pairmill beside its peers. Lists are separated by commas.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", default=["train"], help=", ".join(SUITES))
    add("--runs", type=positive, default=3, help="runs of each command; a slow peer gets one")
    add("--threads", type=positive, default=2, help="for every trainer")
    add("--timeout", dest="timeout_seconds", type=positive, default=900, help="for each run")
    add("--corpora", type=names, default="prose,code,cjk", help=f"{', '.join(RECIPES)}, or paths")
    add(
        "--peers",
        type=lambda text: [] if text == "none" else names(text),
        default=",".join(PEERS),
        help="names, or none",
    )
    add(
        "--vocab-sizes",
        type=lambda text: [positive(size) for size in names(text)],
        default="32768,131072",
        help="in tokens",
    )
    add("--dna-megabytes", type=positive, default=50, help="length of the edges suite's one line")
    add(
        "--scales",
        type=lambda text: [float(scale) for scale in names(text)],
        default="0.1,1",
        help="fractions of each corpus, for passes and superwords",
    )
    add("--kills", type=positive, default=1000, help="in all, for the kills suite")
    add("--earlier", type=Path, help="a bundled checkout, for the formats suite to compare with")
    add("--results", type=Path, default=RESULTS, help="folder for SUITE.json")
    arguments = parser.parse_intermixed_args()
    for given, known in ((arguments.suites, SUITES), (arguments.peers, PEERS)):
        if unknown := [name for name in given if name not in known]:
            parser.error(f"unknown name {unknown[0]!r}: choose from {', '.join(known)}")
    return arguments


def command_without_folders(arguments: list[str]) -> str:
    """The command as it is recorded: files by their names alone, since results are published."""

    def shorten(argument: str) -> str:
        flag, equals, values = argument.rpartition("=")
        return flag + equals + ",".join(Path(value).name or value for value in names(values))

    return shlex.join(["npm", "run", "bench", "--", *map(shorten, arguments)])


def main() -> None:
    arguments = parse_arguments()
    settings = Settings(**{item.name: getattr(arguments, item.name) for item in fields(Settings)})
    for suite in arguments.suites:
        tables: list[Table] = []
        file = arguments.results / f"{suite}.json"
        for table in SUITES[suite](settings):
            print(markdown(table), flush=True)
            tables.append(table)
        save(file, command_without_folders(sys.argv[1:]), tables)
        say(f"Wrote {file}")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
