"""Seeded random pipelines: ids, offsets and decoded text against those of `tokenizers`."""

import json
import os
import subprocess
from pathlib import Path

import numpy
import pytest
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import ByteLevel

from pairmill_bench import pipeline_fixtures
from pairmill_bench.places import CORE, REPOSITORY

TEST = "packages/core/test/tokenizer/pipelines.test.ts"


def test_the_fixture_of_npm_test_is_what_tokenizers_gives() -> None:
    kept = pipeline_fixtures.FILE.read_bytes().decode()
    assert kept == pipeline_fixtures.fixture(**pipeline_fixtures.KEPT)


def test_more_pipelines_give_the_results_of_tokenizers(tmp_path: Path) -> None:
    file = tmp_path / "pipelines.jsonl"
    file.write_bytes(pipeline_fixtures.fixture(pipelines=300, texts=12, first_seed=1000).encode())
    subprocess.run(
        ["npx", "vitest", "run", TEST],
        cwd=REPOSITORY,
        env={**os.environ, "PAIRMILL_TEST_PIPELINES": str(file)},
        check=True,
    )


EACH_CHARACTER = """
import { readFileSync } from "node:fs";
const { Tokenizer } = await import(process.argv[1]);
const { file, text } = JSON.parse(readFileSync(0, "utf8"));
process.stdout.write(new Uint8Array(Tokenizer.fromJSON(file).encode(text).buffer));
"""
NORMALIZERS = ["Lowercase", "StripAccents", "NFD", "NFKD"]
PRE_TOKENIZERS = ["Punctuation", "Whitespace", "Digits"]


@pytest.mark.parametrize("name", NORMALIZERS + PRE_TOKENIZERS)
def test_a_component_has_the_unicode_tables_of_tokenizers(name: str) -> None:
    """Each character follows an "a", whose id shows whether a word ends there."""
    component = {"type": name} | ({"individual_digits": True} if name == "Digits" else {})
    to_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    steps = [component] * (name in PRE_TOKENIZERS) + [to_bytes | {"use_regex": False}]
    symbols = [char + suffix for char in sorted(ByteLevel.alphabet()) for suffix in ("", "</w>")]
    file = {
        "normalizer": component if name in NORMALIZERS else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "model": {
            "type": "BPE",
            "end_of_word_suffix": "</w>",
            "vocab": {symbol: id for id, symbol in enumerate(symbols)},
            "merges": [],
        },
    }
    # The planes that are left out hold only ideographs and private use, or nothing.
    code_points = [*range(0xD800), *range(0xE000, 0x20000), *range(0x2F800, 0x2FA20)]
    text = "".join(f"a{chr(each)}" for each in [*code_points, *range(0xE0000, 0xE0200)])
    ours = subprocess.run(
        ["node", "--input-type=module", "-e", EACH_CHARACTER, CORE],
        input=json.dumps({"file": file, "text": text}).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    [expected] = Tokenizer.from_str(json.dumps(file)).encode_batch_fast([text])
    numpy.testing.assert_array_equal(numpy.frombuffer(ours.stdout, "<u4"), expected.ids)
