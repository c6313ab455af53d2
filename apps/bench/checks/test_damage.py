"""Parquet and Arrow have no checksums to rely on, so pyarrow says which files are damaged."""

import json
import os
import random
import subprocess
from pathlib import Path

import pyarrow
import pyarrow.ipc
import pyarrow.parquet
import pytest

from pairmill_bench.places import REPOSITORY

DAMAGES = int(os.environ.get("PAIRMILL_TEST_DAMAGES", "60"))
FIXTURES = REPOSITORY / "packages/stream/test/tables/fixtures"
NAMES = ["none.parquet", "snappy.parquet", "lists/v2.parquet", "stream.arrow", "lists/plain.arrow"]
COUNT_DOCUMENTS = """
import { readFileSync } from "node:fs";
const { readDocuments } = await import(process.argv[1]);
async function documentsIn(path) {
  let documents = 0;
  for await (const _ of readDocuments([path])) documents++;
  return documents;
}
const counts = [];
for (const path of JSON.parse(readFileSync(0))) {
  counts.push(await documentsIn(path).catch(() => null));
}
console.log(JSON.stringify(counts));
"""


def is_valid(file: Path) -> bool:
    try:
        if file.suffix == ".parquet":
            table = pyarrow.parquet.read_table(file)
        else:
            is_file = file.read_bytes().startswith(b"ARROW1")
            table = (pyarrow.ipc.open_file if is_file else pyarrow.ipc.open_stream)(file).read_all()
        table.validate(full=True)
    except (pyarrow.ArrowException, OSError):
        return False
    return True


@pytest.mark.parametrize("name", [*NAMES, "file-dictionary.arrow", "stream-view-zstd.arrow"])
def test_a_damaged_table_never_gives_fewer_documents(name: str, tmp_path: Path) -> None:
    original, seeded = FIXTURES / name, random.Random(name)
    files = [tmp_path / f"{index}{original.suffix}" for index in range(DAMAGES)]
    for file in files:
        content = bytearray(original.read_bytes())
        content[seeded.randrange(len(content))] ^= 1 << seeded.randrange(8)
        file.write_bytes(content)
    stream = REPOSITORY / "packages/stream/dist/index.js"
    command = ["node", "--input-type=module", "-e", COUNT_DOCUMENTS, str(stream)]
    paths = json.dumps([str(file) for file in [original, *files]]).encode()
    whole, *counts = json.loads(subprocess.check_output(command, input=paths))
    assert whole > 0
    short = [f for f, n in zip(files, counts, strict=True) if n is not None and n < whole]
    assert [file.name for file in short if not is_valid(file)] == []
