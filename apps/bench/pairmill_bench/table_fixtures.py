"""Writes the small Parquet and Arrow files that `npm test` reads, and the rows that they hold."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from .places import REPOSITORY

FOLDER = REPOSITORY / "packages/stream/test/tables/fixtures"
GROUP_ROWS = 10
TEXTS = ["the cat sat", "\ufeffmarked", None, "héllo wörld, 世界 😀 " * 4, "", "a" * 99, "\0\r\n"]
ROWS: list[dict[str, Any]] = [
    {
        "id": 2**53 - 10 + 2 * n,
        "text": (text := TEXTS[n % 7]) and f"{text} {n % 14}",
        "when": datetime(1969, 12, 25, tzinfo=UTC) + timedelta(days=n, milliseconds=n),
        "meta": None if n % 5 == 3 else {"note": f"n{n}" if n % 4 else None, "tags": [n] * (n % 3)},
    }
    for n in range(24)
]
CHATS: list[dict[str, Any]] = [
    {
        "model": f"m{n}" if n % 4 else None,
        "messages": None
        if n % 9 == 4
        else [
            None if k == 5 else {"role": f"r{k % 2}", "content": TEXTS[(n + k) % 7]}
            for k in range(n * 5 % 8)
        ],
        "doc": None if n % 5 == 2 else {"pages": [[f"p{n}.{k}"] * k for k in range(n % 4)]},
    }
    for n in range(24)
]
PARQUET: dict[str, dict[str, Any]] = {
    "snappy": {"use_dictionary": False, "write_page_checksum": True},
    "none": {"use_dictionary": False, "data_page_version": "2.0"},
    "zstd": {"dictionary_pagesize_limit": 64},
    "gzip": {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}},
    "lz4": {"data_page_version": "2.0", "use_deprecated_int96_timestamps": True},
    "brotli": {"use_dictionary": False, "column_encoding": {"text": "DELTA_LENGTH_BYTE_ARRAY"}},
}


def write_parquet(name: str, table: pa.Table, **options: object) -> None:
    small = {"row_group_size": GROUP_ROWS, "data_page_size": 64, "write_batch_size": 4}
    bare = {"store_schema": False, "write_statistics": False}
    pq.write_table(table, FOLDER / f"{name}.parquet", **small, **bare, **options)


def write_arrow(name: str, table: pa.Table, **options: object) -> None:
    new = pa.ipc.new_file if name.startswith("file") else pa.ipc.new_stream
    settings = pa.ipc.IpcWriteOptions(**options)
    with new(str(FOLDER / f"{name}.arrow"), table.schema, options=settings) as writer:
        writer.write_table(table, GROUP_ROWS)


def growing_dictionary(texts: list[str | None]) -> pa.ChunkedArray:
    """Each batch has the dictionary of the one before, and more."""
    starts = range(0, len(texts), GROUP_ROWS)
    return pa.chunked_array(
        [pa.array(texts[: at + GROUP_ROWS]).dictionary_encode()[at:] for at in starts]
    )


def write_chats() -> None:
    """Lists that span pages and batches, with a null or an empty value at every level."""
    (FOLDER / "lists").mkdir(exist_ok=True)
    lines = [json.dumps(chat, ensure_ascii=False) for chat in CHATS]
    (FOLDER / "lists/chats.jsonl").write_text("\n".join(lines) + "\n")
    table = pa.Table.from_pylist(CHATS)
    write_parquet("lists/plain", table, use_dictionary=False)
    write_parquet("lists/v2", table, data_page_version="2.0", use_compliant_nested_type=False)
    # Compression would hide the deltas from the tests that damage them.
    deltas = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY", "compression": "none"}
    write_parquet("lists/deltas", table, **deltas)
    write_arrow("lists/plain", table)
    turn = pa.struct({"role": pa.string(), "content": pa.large_string()})
    large = table.set_column(1, "messages", table["messages"].cast(pa.large_list(turn)))
    write_arrow("lists/large-lz4", large, compression="lz4")

    # Arrow lets a null list or struct hold values, which are no part of the data.
    turns = pa.StructArray.from_arrays(
        [pa.array(["a", "hidden", "hidden", "b", "c"])],
        ["content"],
        mask=pa.array([False, True, False, False, False]),
    )
    messages = pa.ListArray.from_arrays([0, 2, 3, 5], turns, mask=pa.array([False, True, False]))
    pairs = pa.array([["d", "e"], None, ["f", None]], pa.list_(pa.string(), 2))
    write_arrow("lists/hidden", pa.table({"messages": messages, "pair": pairs}))


def write_union() -> None:
    kinds = pa.array([0, 1], pa.int8())
    sparse = pa.UnionArray.from_sparse(kinds, [pa.array([1, 2]), pa.array(["x", "y"])])
    offsets = pa.array([0, 0], pa.int32())
    dense = pa.UnionArray.from_dense(kinds, offsets, [pa.array([3]), pa.array(["z"])])
    write_arrow("union", pa.table({"text": ["a", "b"], "sparse": sparse, "dense": dense}))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    lines = [json.dumps({**row, "id": str(row["id"])}, default=datetime.isoformat) for row in ROWS]
    (FOLDER / "rows.jsonl").write_text("\n".join(lines) + "\n")
    table = pa.Table.from_pylist(ROWS)
    for codec, options in PARQUET.items():
        write_parquet(codec, table, compression=codec, **options)

    def with_text(column: pa.ChunkedArray) -> pa.Table:
        return table.set_column(1, "text", column)

    text = table["text"]
    write_arrow("stream", table)
    write_arrow("file-large-lz4", with_text(text.cast(pa.large_string())), compression="lz4")
    write_arrow("stream-view-zstd", with_text(text.cast(pa.string_view())), compression="zstd")
    growing = with_text(growing_dictionary(text.to_pylist()))
    write_arrow("stream-dictionary", growing, emit_dictionary_deltas=True)
    write_arrow("file-dictionary", growing, emit_dictionary_deltas=True)

    # The second and third rows are valid only when they are joined.
    bad = pa.table({"text": [b"good", b"caf\xc3", b"\xa9 au lait", b"fine"]})
    write_parquet("bad-bytes", bad, use_dictionary=False)
    write_arrow("bad-bytes", bad)
    names = ["blob_id", "content_id", "repo_name", "src_encoding"]
    write_parquet("no-content", pa.table({name: ["x"] for name in names}))
    write_chats()
    write_union()


if __name__ == "__main__":
    main()
