"""Inputs of which a reader has to hold much at once. A writer returns `train`'s arguments."""

import json
import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from .corpora import excerpt
from .distinct_words import write_distinct_words
from .process import pairmill, run_or_fail

Writer = Callable[[Path, Path], list[str]]

ZSTD_MAGIC = bytes.fromhex("28b52ffd")
ZSTD_BLOCK_BYTES = 1 << 17


def text_of(corpus: Path, size: int) -> str:
    text = excerpt(corpus, size).decode(errors="ignore")
    return text.replace("\0", "")


def zstd_frame(corpus: Path, window_log: int, size: int = -1) -> Iterator[bytes]:
    """Blocks that are stored as they are, which fill the decoder's window like any others."""
    yield ZSTD_MAGIC + bytes([0, (window_log - 10) << 3])
    with corpus.open("rb") as source:
        text = b"".join(source.readlines(size))
    for at in range(0, len(text), ZSTD_BLOCK_BYTES):
        block = text[at : at + ZSTD_BLOCK_BYTES]
        yield (len(block) << 3).to_bytes(3, "little") + block
    yield (1).to_bytes(3, "little")


def long_window(corpus: Path, folder: Path) -> list[str]:
    with (folder / "stdin").open("wb") as out:
        out.writelines(zstd_frame(corpus, 31))
    return ["-"]


def second_frame(corpus: Path, folder: Path) -> list[str]:
    with (folder / "a.txt.zst").open("wb") as out:
        out.writelines([*zstd_frame(corpus, 20, 100_000), *zstd_frame(corpus, 31)])
    return ["a.txt.zst"]


def small_files(count: int) -> Writer:
    def write(corpus: Path, folder: Path) -> list[str]:
        text = text_of(corpus, 30_000_000)
        for index in range(count):
            file = folder / f"files/{index // 1000}/{index}.txt"
            if index % 1000 == 0:
                file.parent.mkdir(parents=True)
            at = index * 397 % (len(text) - 300)
            file.write_text(f"A {text[at : at + 300]}", encoding="utf-8")
        return ["files"]

    return write


def marks(_corpus: Path, folder: Path) -> list[str]:
    run = random.Random(0).choices("\u0301\u0316\u0327\u0308", k=2_000_000)
    (folder / "a.txt").write_text(f"e{''.join(run)}", encoding="utf-8")
    return ["a.txt", "--normalize=nfc"]


def json_record(name: str, size: int) -> Writer:
    def write(corpus: Path, folder: Path) -> list[str]:
        record = json.dumps({"text": text_of(corpus, size)}, ensure_ascii=False)
        (folder / name).write_text(f"{record}\n", encoding="utf-8")
        return [name]

    return write


def sqlite_cell(corpus: Path, folder: Path) -> list[str]:
    with closing(sqlite3.connect(folder / "a.db")) as database, database:
        database.execute("CREATE TABLE pages (text TEXT)")
        database.execute("INSERT INTO pages VALUES (?)", [text_of(corpus, 60_000_000)])
    return ["a.db"]


def parquet(rows: int, row_chars: int, others: int = 0, **options: int) -> Writer:
    def write(corpus: Path, folder: Path) -> list[str]:
        import pyarrow
        import pyarrow.parquet

        text = text_of(corpus, 2 * rows * row_chars)
        texts = [text[row * row_chars : (row + 1) * row_chars] for row in range(rows)]
        columns = {"text": texts, **{f"n{index}": range(rows) for index in range(others)}}
        pyarrow.parquet.write_table(pyarrow.table(columns), folder / "a.parquet", **options)
        return ["a.parquet"]

    return write


def short_rows(corpus: Path, folder: Path) -> list[str]:
    """Each row becomes several objects, which take far more than the page that it is in."""
    import pyarrow
    import pyarrow.parquet

    texts = text_of(corpus, 60_000_000).split("\n")
    pyarrow.parquet.write_table(
        pyarrow.table({"text": texts, "n": range(len(texts))}),
        folder / "a.parquet",
        use_dictionary=False,
        column_encoding={"text": "DELTA_LENGTH_BYTE_ARRAY"},
        data_page_size=1 << 26,
        max_rows_per_page=122_880,
    )
    return ["a.parquet", "--where=n>0"]


def large_base(corpus: Path, folder: Path) -> list[str]:
    write_distinct_words(folder / "words.txt", 2_000_000)
    flags = ["--vocab-size=1000000", "--min-frequency=1", "--no-checkpoint"]
    train = pairmill("train", "words.txt", *flags, "-o", "base")
    run_or_fail("the base", train, folder, timeout_seconds=600)
    (folder / "a.txt").write_text(text_of(corpus, 5_000_000), encoding="utf-8")
    return ["a.txt", "--base=base", "--add=1000"]


def whole_corpus(corpus: Path, _folder: Path) -> list[str]:
    return [str(corpus), "--vocab-size=131072"]


# Each with the budget that it is first tried under, in MiB.
INPUTS: dict[str, tuple[Writer, int]] = {
    "The corpus, at 131,072 tokens": (whole_corpus, 100),
    "zstd with a window of 2 GiB, on stdin": (long_window, 200),
    "The same, as a file's second frame": (second_frame, 200),
    "60,000 small files": (small_files(60_000), 400),
    "A million small files": (small_files(1_000_000), 512),
    "4 MB of combining marks, under NFC": (marks, 200),
    "A first record of 200 MB in JSON Lines": (json_record("a.jsonl", 200_000_000), 200),
    "A JSON file that is one object of 66 MB": (json_record("a.json", 66_000_000), 200),
    "A SQLite cell of 60 MB": (sqlite_cell, 200),
    "Parquet of 20,000 row groups": (parquet(20_000, 200, others=6, row_group_size=1), 200),
    "pyarrow's Parquet of 1,000 documents of 60 kB": (parquet(1000, 60_000), 1000),
    "Parquet of 122,880 lines a page, under --where": (short_rows, 300),
    "A base of a million tokens": (large_base, 300),
}
