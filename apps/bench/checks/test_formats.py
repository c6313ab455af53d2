"""One corpus, written in every format by that format's own tools, gives one tokenizer.json."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import sqlite3
import subprocess
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datasets import Dataset, DatasetDict

from pairmill_bench.process import pairmill
from pairmill_bench.samples import awkward_text, declarations

DOCUMENTS = [
    *(line for text in declarations() for line in text.splitlines(keepends=True)),
    *(awkward_text(seed, 200) for seed in range(50)),
    *(text.replace("\n", "\n\n")[:2000] for text in declarations()),
]
RECORDS = [{"id": n, "text": text} for n, text in enumerate(DOCUMENTS)]
TABLE = pa.Table.from_pylist(RECORDS)
HELD_OUT = pa.table({"id": [0], "text": ["zqzq " * 9999]})
JSON_LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS).encode()
TURN_END = re.compile(r"(?<=[^\n])\n\n(?=[^\n])")
CARD = """---
configs:
- config_name: other
  data_files: other/*.parquet
- config_name: main
  default: true
  data_files:
  - split: train
    path: data/a-*
  - split: test
    path: data/b-*
---
"""

Writer = Callable[[Path], object]


def write_texts(path: Path) -> None:
    path.mkdir()
    for n, text in enumerate(DOCUMENTS):
        (path / f"{n}.txt").write_bytes(text.encode())


def write_delimited(delimiter: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "text"], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(RECORDS)


def write_packed(pack: Callable[[bytes], bytes], path: Path) -> None:
    """In two members, which meet inside a record."""
    path.write_bytes(pack(JSON_LINES[:100_001]) + pack(JSON_LINES[100_001:]))


def write_zip(path: Path) -> None:
    parquet = io.BytesIO()
    pq.write_table(TABLE[:500], parquet)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("first.parquet", parquet.getvalue())
        archive.writestr("rest.json", json.dumps(RECORDS[500:]))


def write_tar(path: Path) -> None:
    write_texts(path.with_name("texts"))
    with tarfile.open(path, "w:gz") as archive:
        archive.add(path.with_name("texts"), "texts")


def write_parquet(path: Path, **options: object) -> None:
    pq.write_table(TABLE, path, row_group_size=700, data_page_size=9000, **options)


def write_arrow(kind: pa.DataType, codec: str | None, path: Path) -> None:
    new = pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file
    table = TABLE.set_column(1, "text", TABLE["text"].cast(kind))
    with new(str(path), table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write_table(table, 700)


def write_chats(path: Path, **options: object) -> None:
    """Each document is cut into turns where two line feeds will join them again."""
    chats = [
        {"model": "zqzq", "messages": [{"content": turn} for turn in TURN_END.split(text)]}
        for text in DOCUMENTS
    ]
    if path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(chat)}\n" for chat in chats))
    elif path.suffix == ".parquet":
        table = pa.Table.from_pylist(chats)
        pq.write_table(table, path, row_group_size=700, data_page_size=9000, **options)
    else:
        Dataset.from_list(chats).save_to_disk(path)


def write_sqlite(schema: str, path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.executescript(schema)
        database.executemany("INSERT INTO docs VALUES (:id, :text)", RECORDS)
        database.commit()


def write_saved(path: Path) -> None:
    splits = DatasetDict(train=Dataset(TABLE), test=Dataset(HELD_OUT))
    splits.save_to_disk(path, num_shards={"train": 3, "test": 1})


def write_download(card: str, train: str, others: list[str], path: Path) -> None:
    for name in [train, *others]:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        Dataset(TABLE if name == train else HELD_OUT).to_parquet(path / name)
    (path / "README.md").write_text(card + "zqzq " * 9999)


WRITERS: dict[str, Writer] = {
    "a.jsonl": lambda path: path.write_bytes(JSON_LINES),
    "a.json": lambda path: path.write_text(json.dumps(RECORDS, indent=1)),
    "a.csv": partial(write_delimited, ","),
    "a.tsv": partial(write_delimited, "\t"),
    "a.jsonl.gz": partial(write_packed, gzip.compress),
    "a.jsonl.zst": partial(write_packed, partial(pa.compress, codec="zstd", asbytes=True)),
    "a.jsonl.xz": partial(write_packed, lzma.compress),
    "a.jsonl.bz2": partial(write_packed, bz2.compress),
    "a.zip": write_zip,
    "a.tar.gz": write_tar,
    "dictionary.parquet": write_parquet,
    "v2.parquet": partial(write_parquet, data_page_version="2.0", use_dictionary=False),
    **{
        f"{codec}.parquet": partial(write_parquet, compression=codec, use_dictionary=False)
        for codec in ["none", "snappy", "zstd", "gzip", "lz4", "brotli"]
    },
    "plain.arrows": partial(write_arrow, pa.string(), None),
    "lz4.feather": partial(write_arrow, pa.large_string(), "lz4"),
    "views.arrows": partial(write_arrow, pa.string_view(), "zstd"),
    "dictionary.arrow": partial(write_arrow, pa.dictionary(pa.int32(), pa.string()), None),
    "chat.jsonl": write_chats,
    "chat.parquet": partial(write_chats, write_page_index=True),
    "saved-chat": write_chats,
    "rowid.sqlite": partial(write_sqlite, "CREATE TABLE docs(id INTEGER, text TEXT)"),
    "utf16.db": partial(
        write_sqlite,
        "PRAGMA encoding='UTF-16be'; CREATE TABLE docs(id PRIMARY KEY, text) WITHOUT ROWID",
    ),
    "saved": write_saved,
    "configs": partial(write_download, CARD, "data/a-0.parquet", ["data/b-0", "other/0.parquet"]),
    "names": partial(
        write_download,
        "",
        "data/train-00000-of-00001.parquet",
        ["data/test-00000-of-00001.parquet"],
    ),
}


def train(write: Writer, corpus: Path) -> tuple[bytes, int, int]:
    write(corpus)
    flags = ["--vocab-size", "3000", "--shard-size", "20KB", "--no-checkpoint", "--json"]
    command = pairmill("train", corpus, "-o", "out", *flags)
    ran = subprocess.run(command, cwd=corpus.parent, capture_output=True, timeout=60)
    assert ran.returncode == 0, ran.stderr.decode()
    summary = json.loads(ran.stdout)
    tokenizer = (corpus.parent / "out/tokenizer.json").read_bytes()
    return tokenizer, summary["documents"], summary["bytes"]


@pytest.fixture(scope="module")
def from_text_files(tmp_path_factory: pytest.TempPathFactory) -> bytes:
    return train(write_texts, tmp_path_factory.mktemp("plain") / "texts")[0]


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_one_tokenizer(
    name: str, from_text_files: bytes, tmp_path: Path
) -> None:
    tokenizer, documents, size = train(WRITERS[name], tmp_path / name)
    assert (documents, size) == (len(DOCUMENTS), len("".join(DOCUMENTS).encode()))
    assert tokenizer == from_text_files
