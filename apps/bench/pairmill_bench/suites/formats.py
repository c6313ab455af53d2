"""Counting the same text from a plain file and from the formats that corpora are published in."""

import gzip
import json
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ..corpora import corpus
from ..places import CLI, REPOSITORY
from ..process import pairmill, scratch_folder
from ..race import Entrant, race, same_output, say
from ..report import Cell, Table
from ..settings import Settings

DOCUMENT_BYTES = 4096
ROW_GROUP_ROWS = 1000
# A turn ends at the first line feed after 500 characters. Pairmill puts that line feed back.
TURN = re.compile(r"(.{500,}?)\n(?=.)|(.+)", re.DOTALL)
CHAT_FLAGS = ["--field-separator", "\n"]
EARLIER = ", earlier version"


def measure(settings: Settings) -> Iterator[Table]:
    for file in [corpus(name) for name in settings.corpora]:
        with scratch_folder() as folder:
            say(f"Writing {file.name} in each format")
            files = {"Plain text": file, **write_formats(file, folder), **write_chats(file, folder)}
            yield count(file, files, settings)


def documents(file: Path) -> Iterator[str]:
    """Cut between a newline and a letter, where o200k splits anyway, so that the words stay."""
    held = bytearray()
    with file.open("rb") as lines:
        for line in lines:
            if len(held) >= DOCUMENT_BYTES and line[:1].isalpha():
                yield held.decode()
                held.clear()
            held += line
    yield held.decode()


def write_formats(file: Path, folder: Path) -> dict[str, Path]:
    lines, gz, zst, parquet = (
        folder / f"corpus.{suffix}" for suffix in ["jsonl", "jsonl.gz", "jsonl.zst", "parquet"]
    )
    schema = pyarrow.schema([("id", pyarrow.int64()), ("text", pyarrow.string())])
    records = ({"id": index, "text": text} for index, text in enumerate(documents(file)))
    with (
        lines.open("wb") as to_lines,
        gzip.open(gz, "wb", compresslevel=6) as to_gz,
        pyarrow.CompressedOutputStream(str(zst), "zstd") as to_zst,
        pyarrow.parquet.ParquetWriter(parquet, schema, compression="snappy") as to_parquet,
    ):
        while group := list(islice(records, ROW_GROUP_ROWS)):
            to_parquet.write_table(pyarrow.Table.from_pylist(group, schema))
            text = "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in group)
            for output in (to_lines, to_gz, to_zst):
                output.write(text.encode())
    return {"JSON Lines": lines, ".jsonl.gz": gz, ".jsonl.zst": zst, "Parquet, snappy": parquet}


def chat_of(text: str) -> dict[str, object]:
    turns = [match[1] or match[2] for match in TURN.finditer(text)]
    roles = cycle(["user", "assistant"])
    return {"model": "m", "messages": [{"role": next(roles), "content": turn} for turn in turns]}


def write_chats(file: Path, folder: Path) -> dict[str, Path]:
    lines, parquet = folder / "chat.jsonl", folder / "chat.parquet"
    schema = pyarrow.Table.from_pylist([chat_of("a")]).schema
    chats = map(chat_of, documents(file))
    with (
        lines.open("w", encoding="utf-8") as to_lines,
        pyarrow.parquet.ParquetWriter(parquet, schema, compression="snappy") as to_parquet,
    ):
        while group := list(islice(chats, ROW_GROUP_ROWS)):
            to_parquet.write_table(pyarrow.Table.from_pylist(group, schema))
            to_lines.writelines(f"{json.dumps(chat, ensure_ascii=False)}\n" for chat in group)
    return {"Chat JSON Lines": lines, "Chat Parquet": parquet}


def count(plain: Path, files: dict[str, Path], settings: Settings) -> Table:
    size = plain.stat().st_size
    title = f"Counting {plain.name} ({size / 1e6:,.0f} MB) in each format"
    say(title)

    def entrants(output: str) -> list[Entrant]:
        listed = []
        for name, file in files.items():
            line = ["count", str(file), "--threads", str(settings.threads), "--json", "-o", output]
            is_chat = name.startswith("Chat")
            listed.append(Entrant(name, pairmill(*line, *(CHAT_FLAGS if is_chat else []))))
            if settings.earlier and not is_chat:
                cli = settings.earlier.resolve() / CLI.relative_to(REPOSITORY)
                listed.append(Entrant(name + EARLIER, ["node", cli, *line]))
        return listed

    inputs, timeout = list(files.values()), settings.timeout_seconds
    check = same_output("all.counts.tsv", plain)
    race(entrants("all.counts.tsv"), inputs=inputs, runs=1, timeout_seconds=timeout, check=check)
    results = race(
        entrants("all.counts"), inputs=inputs, runs=settings.runs, timeout_seconds=timeout
    )

    baseline = results["Plain text"].phase_seconds("count").median
    rows: list[dict[str, Cell]] = []
    for name, result in results.items():
        seconds = result.phase_seconds("count")
        rows.append(
            {
                "Format": name,
                "Stored MB": files[name.removesuffix(EARLIER)].stat().st_size / 1e6,
                "Counting seconds": seconds,
                "Text MB/s": size / 1e6 / seconds.median,
                "Time / plain text's": seconds.median / baseline,
                "Whole run seconds": result.seconds,
                "Peak MB": result.peak_megabytes,
            }
        )
    return Table(title, rows, facts={"corpus": plain.name, "corpusBytes": size})
