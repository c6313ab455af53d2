"""Published tokenizers against `tokenizers`: results, and the speed of Llama 2 and Gemma 3."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy
from tokenizers import Tokenizer

from ..corpora import corpus
from ..documents import documents_of, write_jsonl
from ..pipeline_fixtures import utf16_offsets
from ..places import REPOSITORY
from ..process import BenchError, run_or_fail, scratch_folder
from ..published import ON_HUB, ON_NPM, tekken_folder, tokenizer_json
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..samples import awkward_text
from ..settings import Settings
from .encoding import NODE, PYTHON

TEXT_BYTES = 20_000_000
TIMED_BYTES = 10_000_000
AWKWARD_STRINGS = 1000
DOCUMENTS_AT_ONCE = 100
# SmolLM2 has no id for the byte 4.
MARKERS = ("<|endoftext|>", "<s>", "<mask>", "<start_of_turn>", "<|im_start|>", "▁", "\x04")
CORE = REPOSITORY / "packages/core/dist/index.js"

# For each document: a hash of its ids and their text, or its offsets and streamed text.
RESULTS = """
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
const [file, module] = process.argv.slice(1);
const tokenizer = (await import(module)).Tokenizer.fromJSON(readFileSync(file, "utf8"));
const options = { allowSpecial: true, postProcess: true };
const textsIn = (name) =>
  readFileSync(name, "utf8").trimEnd().split("\\n").map((line) => JSON.parse(line).text);
const hashes = textsIn("all.jsonl").map((text) => {
  const ids = tokenizer.encode(text, options);
  return createHash("sha256").update(ids).update(tokenizer.decode(ids)).digest("hex");
});
const details = textsIn("awkward.jsonl").map((text) => {
  const { ids, starts, ends } = tokenizer.encodeWithOffsets(text, options);
  const decoder = tokenizer.createDecoder();
  const streamed = Array.from(ids, (id) => decoder.push(id)).join("") + decoder.flush();
  return [[...starts].flatMap((start, i) => [start, ends[i]]), streamed];
});
writeFileSync("results.json", JSON.stringify({ hashes, details }));
"""


def measure(settings: Settings) -> Iterator[Table]:
    yield results(settings)
    yield speed(settings)


def documents_from(settings: Settings, size_bytes: int) -> tuple[list[str], int]:
    share = size_bytes // len(settings.corpora)
    documents = [text for name in settings.corpora for text in documents_of(corpus(name), share)]
    return documents, sum(len(text.encode()) for text in documents)


def results(settings: Settings) -> Table:
    documents, size = documents_from(settings, TEXT_BYTES)
    awkward = [awkward_text(seed, 30, MARKERS) for seed in range(AWKWARD_STRINGS)]
    files = {name: tokenizer_json(name) for name in [*ON_HUB, *ON_NPM]}
    files["tekken"] = tekken_folder() / "tokenizer.json"
    rows: list[dict[str, Cell]] = []
    with scratch_folder() as folder:
        write_jsonl(documents + awkward, folder / "all.jsonl")
        write_jsonl(awkward, folder / "awkward.jsonl")
        for name, file in files.items():
            say(f"{name} against tokenizers")
            command = ["node", "--input-type=module", "-e", RESULTS, str(file), str(CORE)]
            run_or_fail("Pairmill", command, folder, timeout_seconds=settings.timeout_seconds)
            ours = json.loads((folder / "results.json").read_bytes())
            oracle = Tokenizer.from_file(str(file))
            ids = compare_ids(name, oracle, documents + awkward, ours["hashes"])
            strings = compare_details(name, oracle, awkward, ours["details"])
            rows.append(
                {"Tokenizer": name, "Equal ids": ids, "Strings with equal offsets": strings}
            )
    title = f"Ids and decoded text of {size / 1e6:,.1f} MB and {len(awkward):,} awkward strings"
    return Table(title, rows, facts={"textBytes": size}, packages=["tokenizers"])


def compare_ids(name: str, oracle: Tokenizer, texts: list[str], hashes: list[str]) -> int:
    count = 0
    for first in range(0, len(texts), DOCUMENTS_AT_ONCE):
        encodings = oracle.encode_batch_fast(texts[first : first + DOCUMENTS_AT_ONCE])
        ids = [each.ids for each in encodings]
        decoded = oracle.decode_batch(ids, skip_special_tokens=False)
        for index, (some_ids, text) in enumerate(zip(ids, decoded, strict=True), first):
            expected = hashlib.sha256(numpy.asarray(some_ids, "<u4").tobytes() + text.encode())
            if expected.hexdigest() != hashes[index]:
                raise BenchError(f"{name}: other ids or decoded text for {texts[index][:400]!a}")
            count += len(some_ids)
    return count


def compare_details(
    name: str, oracle: Tokenizer, texts: list[str], details: list[tuple[list[int], str]]
) -> int:
    count = 0
    for text, (offsets, streamed) in zip(texts, details, strict=True):
        encoding = oracle.encode(text)
        if streamed != oracle.decode(encoding.ids, skip_special_tokens=False):
            raise BenchError(f"{name}: other streamed text for {text!a}")
        # After a byte that it drops, the offsets of `tokenizers` are wrong to the end of the word.
        if drops_text(oracle, text):
            continue
        if offsets != utf16_offsets(text, encoding.offsets):
            raise BenchError(f"{name}: other offsets for {text!a}")
        count += 1
    return count


def drops_text(oracle: Tokenizer, text: str) -> bool:
    if oracle.model.unk_token is not None:
        return False
    words = oracle.pre_tokenizer.pre_tokenize_str(text)
    return any(oracle.token_to_id(char) is None for word, _ in words for char in word)


def speed(settings: Settings) -> Table:
    documents, size = documents_from(settings, TIMED_BYTES)
    title = f"Encoding {size / 1e6:,.1f} MB on one thread, from a cold cache"
    say(title)
    with scratch_folder() as folder:
        text = write_jsonl(documents, folder / "text.jsonl")
        rows = [speed_of(name, text, size, settings) for name in ("llama2", "gemma3")]
    return Table(title, rows, facts={"textBytes": size}, packages=["tokenizers"])


def speed_of(name: str, text: Path, size: int, settings: Settings) -> dict[str, Cell]:
    job = [str(tokenizer_json(name)), "none", str(text)]
    one_thread = {"TOKENIZERS_PARALLELISM": "false"}
    ran = race(
        [
            Entrant("Pairmill", [*NODE, "pairmill", *job, CORE]),
            Entrant("tokenizers", [*PYTHON, "tokenizers", *job], one_thread, once=True),
        ],
        inputs=[text],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=lambda _entrant, _folder: None,
    )
    if len({run.json()["ids"] for result in ran.values() for run in result.runs}) > 1:
        raise BenchError(f"{name}: the timed runs gave different ids")
    ours, theirs = (
        ran[library].spread(lambda run: size / 1e6 / run.json()["seconds"])
        for library in ("Pairmill", "tokenizers")
    )
    return {
        "Tokenizer": name,
        "Pairmill, MB/s": ours,
        "tokenizers, MB/s": theirs,
        "Times as fast": ours.median / theirs.median,
    }
