"""`--sentencepiece`, `.model` files and their extension, against `sentencepiece` itself."""

import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from test_exactness import cli
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from pairmill_bench import piece_oracle
from pairmill_bench.documents import write_jsonl
from pairmill_bench.options import Options, flags
from pairmill_bench.piece_fixtures import MARKERS
from pairmill_bench.piece_oracle import pieces_of
from pairmill_bench.places import REPOSITORY
from pairmill_bench.published import mistral_files
from pairmill_bench.samples import awkward_text, declaration

CASES: dict[str, Options] = {
    "default": {},
    "coverage": {"characterCoverage": 0.985},
    "max-token-chars": {"maxTokenChars": 3},
    "digits": {"splitDigits": False},
    "scripts": {"splitScripts": False},
    "no-prefix": {"prefixSpace": False, "added": ["[REF]", "▁▁"]},
    "no-byte-fallback": {"byteFallback": False, "characterCoverage": 0.99},
    "meta-pieces": {"specials": ["[INST]"], "added": ["[REF]", "▁the", "\t"]},
}
SAMPLES = [
    *["", " ", "[REF]", "[REF]<0x41>", " [REF] a[REF]", " " * 37, "a" + " " * 18 + "b"],
    *(awkward_text(seed, 30, MARKERS)[5 + seed % 2 :] for seed in range(200)),
]
PLAIN_SAMPLES = [text for text in SAMPLES if "<s>" not in text and "[INST]" not in text]

# Encodes and decodes many texts in one process.
PROGRAM = """
import { readFileSync } from "node:fs";
import { loadTokenizer } from "@pairmill/stream";
const { path, texts, ids } = JSON.parse(readFileSync(0, "utf8"));
const tokenizer = await loadTokenizer(path);
const encoded = texts.map((text) => [...tokenizer.encode(text)]);
const decoded = ids.map((list) => tokenizer.decode(list, { skipSpecial: true }));
console.log(JSON.stringify([encoded, decoded]));
"""


def encode_and_decode(path: Path, ids: list[list[int]]) -> tuple[list[list[int]], list[str]]:
    request = json.dumps({"path": str(path), "texts": SAMPLES, "ids": ids}).encode()
    command = ["node", "--input-type=module", "--eval", PROGRAM]
    reply = subprocess.check_output(command, input=request, cwd=REPOSITORY / "apps/cli", timeout=60)
    encoded, decoded = json.loads(reply)
    return encoded, decoded


def assert_runs_as_sentencepiece(model: Path) -> None:
    processor = SentencePieceProcessor(str(model))
    expected = processor.encode(SAMPLES)
    ordinary = [each for each in range(len(processor)) if not processor.is_control(each)]
    seeded = random.Random(1)
    ids = [*expected, *([1, *seeded.choices(ordinary[:600], k=6), 2] for _ in range(200))]
    assert encode_and_decode(model, ids) == (expected, [processor.decode(each) for each in ids])


def assert_json_agrees(folder: Path, model: Path) -> None:
    expected = SentencePieceProcessor(str(model)).encode(PLAIN_SAMPLES)
    loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert [
        each.ids for each in loaded.encode_batch(PLAIN_SAMPLES, add_special_tokens=False)
    ] == expected
    assert AutoTokenizer.from_pretrained(folder)(PLAIN_SAMPLES).input_ids == expected


def lines_of(seed: int) -> list[str]:
    texts = [declaration(language)[:1500] for language in ("eng", "hin", "jpn", "vie")]
    return "".join([*texts, awkward_text(seed, 4000, MARKERS)]).split("\n")


@pytest.mark.parametrize("name", CASES)
def test_training_gives_the_same_pieces_and_ids(name: str, tmp_path: Path) -> None:
    options: Options = {"sentencepiece": True, "vocabSize": 1500, "minFrequency": 1, **CASES[name]}
    text = tmp_path / "text.txt"
    text.write_bytes("\n".join(lines_of(seed=len(name))).encode())
    cli("train", text, "--documents=lines", *flags(options), "-o", "out", folder=tmp_path)
    SentencePieceTrainer.train(
        input=str(text), model_prefix=tmp_path / "theirs", **piece_oracle.settings_of(options)
    )
    model = tmp_path / "out/tokenizer.model"
    assert pieces_of(model.read_bytes()) == pieces_of((tmp_path / "theirs.model").read_bytes())
    assert_runs_as_sentencepiece(model)
    assert_json_agrees(tmp_path / "out", model)


def equal_scores(model: Any) -> None:  # noqa: ANN401 (protobuf's classes have no types)
    for piece in model.pieces:
        piece.score //= 50


@pytest.mark.parametrize(
    ("settings", "change"),
    [
        ({"remove_extra_whitespaces": True, "byte_fallback": False}, None),
        ({"split_by_whitespace": False, "pad_id": 3, "user_defined_symbols": ["[REF]"]}, None),
        ({}, equal_scores),
    ],
)
def test_a_model_of_other_settings_loads(
    settings: dict[str, object], change: Callable[[Any], None] | None, tmp_path: Path
) -> None:
    model = ModelProto.FromString(piece_oracle.train(lines_of(1), {"vocabSize": 1200}, **settings))
    if change:
        change(model)
    file = tmp_path / "theirs.model"
    file.write_bytes(model.SerializeToString())
    assert_runs_as_sentencepiece(file)
    if not change:
        cli("export", file, "--to=hf", "-o", "hf", folder=tmp_path)
        assert_json_agrees(tmp_path / "hf", file)


def test_mistral_converts_both_ways_and_is_extended(tmp_path: Path) -> None:
    (original,) = mistral_files("*.model.v7")
    assert_runs_as_sentencepiece(original)
    cli("export", original, "--to=hf", "-o", "hf", folder=tmp_path)
    assert_json_agrees(tmp_path / "hf", original)
    (tmp_path / "hf/tokenizer.model").unlink(missing_ok=True)
    cli("export", "hf", "--to=sentencepiece", "-o", "back.model", folder=tmp_path)
    assert_json_agrees(tmp_path / "hf", tmp_path / "back.model")

    text = write_jsonl([declaration("khm"), *lines_of(2)], tmp_path / "text.jsonl")
    cli("train", text, "--base", original, "--add=900", "-o", "out", folder=tmp_path)
    extended = tmp_path / "out/tokenizer.model"
    old, new = pieces_of(original.read_bytes()), pieces_of(extended.read_bytes())
    assert (new[: len(old)], len(new)) == (old, len(old) + 900)
    assert_runs_as_sentencepiece(extended)
    assert_json_agrees(tmp_path / "out", extended)
