"""Not a timing: Pairmill's results against those of tokenizers and tiktoken, text by text."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy
from tokenizers import Tokenizer

from ..documents import documents_from, write_jsonl
from ..pipeline_fixtures import utf16_offsets
from ..places import CORE
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..published import ON_HUB, ON_NPM, ranks_file, tekken_folder, tiktoken_encoding, tokenizer_json
from ..race import say
from ..report import Cell, Table
from ..samples import awkward_text
from ..settings import Settings

TOKENIZERS_BYTES = 20_000_000
TIKTOKEN_BYTES = 50_000_000
AWKWARD_STRINGS = 2000
DOCUMENTS_AT_ONCE = 100
EOS = "<|endoftext|>"
# SmolLM2 has no id for the byte 4.
MARKERS = (EOS, "<|eot_id|>", "<|im_start|>", "<think>", "<|im_", "<s>", "<mask>", "▁", "\x04")

# A hash of each text's ids and their decoded text, and all that the library says of awkward ones.
LIBRARY = """
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
const [file, module, awkward] = process.argv.slice(1);
const tokenizer = (await import(module)).Tokenizer.fromJSON(readFileSync(file, "utf8"));
const lines = readFileSync("text.jsonl", "utf8").trimEnd().split("\\n");
const texts = lines.map((line) => JSON.parse(line).text);
const hashes = texts.map((text) => {
  const ids = tokenizer.encode(text, { allowSpecial: true });
  return createHash("sha256").update(ids).update(tokenizer.decode(ids)).digest("hex");
});
const details = texts.slice(-awkward).map((text) => {
  const options = { allowSpecial: true, postProcess: true };
  const { ids, starts, ends } = tokenizer.encodeWithOffsets(text, options);
  const decoder = tokenizer.createDecoder();
  const streamed = Array.from(ids, (id) => decoder.push(id)).join("") + decoder.flush();
  return [[...ids], [...starts].flatMap((start, i) => [start, ends[i]]), streamed];
});
writeFileSync("library.json", JSON.stringify({ hashes, details }));
"""

Oracle = Callable[[list[str]], list[list[int]]]


class Trial:
    """Text from the corpora and then awkward strings, and a tokenizer that is trained on them."""

    def __init__(self, settings: Settings, size_bytes: int, folder: Path) -> None:
        self.folder = folder
        self.timeout_seconds = settings.timeout_seconds
        documents, self.size = documents_from(settings.corpora, size_bytes)
        self.awkward = [awkward_text(seed, 60, MARKERS) for seed in range(AWKWARD_STRINGS)]
        self.texts = documents + self.awkward
        self.title = f"{self.size / 1e6:,.1f} MB and {AWKWARD_STRINGS:,} awkward strings"
        write_jsonl(self.texts, folder / "text.jsonl")
        self.run(pairmill("train", "text.jsonl", "--eos-token", EOS, "--no-checkpoint", "-o", "."))

    def run(self, command: Sequence[Argument]) -> None:
        run_or_fail("Pairmill", command, self.folder, timeout_seconds=self.timeout_seconds)

    def equal_ids(self, name: str, file: Path, oracle: Oracle, *flags: str) -> int:
        tokenize = pairmill("tokenize", file, "text.jsonl", "--allow-special", "-o", "ids.npy")
        self.run([*tokenize, *flags])
        return compare(self.folder, self.texts, oracle, name)


def measure(settings: Settings) -> Iterator[Table]:
    with scratch_folder() as folder:
        trial = Trial(settings, TOKENIZERS_BYTES, folder)
        files = {"Pairmill's own": folder / "tokenizer.json"}
        files |= {name: tokenizer_json(name) for name in [*ON_HUB, *ON_NPM]}
        files["tekken"] = tekken_folder() / "tokenizer.json"
        rows = [against_tokenizers(name, file, trial) for name, file in files.items()]
    title = f"Ids and decoded text against tokenizers, on {trial.title}"
    yield Table(title, rows, facts={"textBytes": trial.size}, packages=["tokenizers"])

    with scratch_folder() as folder:
        trial = Trial(settings, TIKTOKEN_BYTES, folder)
        trial.run(pairmill("export", "tokenizer.json", "--to", "tiktoken", "-o", "own.tiktoken"))
        rows = [against_tiktoken(folder / "own.tiktoken", None, trial)]
        rows += [against_tiktoken(ranks_file(name), name, trial) for name in ("gpt2", "o200k")]
    title = f"Ids against tiktoken, on {trial.title}"
    yield Table(title, rows, facts={"textBytes": trial.size}, packages=["tiktoken"])


def against_tiktoken(file: Path, pattern: str | None, trial: Trial) -> dict[str, Cell]:
    name = pattern or "Pairmill's own"
    say(f"{name} against tiktoken")
    encode = partial(tiktoken_encoding(file, pattern).encode_batch, allowed_special="all")
    flags = ["--pattern", pattern] if pattern else []
    return {"Tokenizer": name, "Ids, all equal": trial.equal_ids(name, file, encode, *flags)}


def against_tokenizers(name: str, file: Path, trial: Trial) -> dict[str, Cell]:
    say(f"{name} against tokenizers")
    trial.run(["node", "--input-type=module", "-e", LIBRARY, file, CORE, AWKWARD_STRINGS])
    library = json.loads((trial.folder / "library.json").read_bytes())
    hashes = iter(library["hashes"])
    oracle = Tokenizer.from_file(str(file))
    encode = by_tokenizers(oracle)

    def encode_and_check_library(texts: list[str]) -> list[list[int]]:
        encoded = encode(texts)
        decoded = oracle.decode_batch(encoded, skip_special_tokens=False)
        for text, ids, again in zip(texts, encoded, decoded, strict=True):
            digest = hashlib.sha256(numpy.asarray(ids, "<u4").tobytes() + again.encode())
            check(next(hashes) == digest.hexdigest(), f"{name}: other ids or decoded text", text)
        return encoded

    count = trial.equal_ids(name, file, encode_and_check_library)
    with_offsets = 0
    for text, (ids, offsets, streamed) in zip(trial.awkward, library["details"], strict=True):
        encoding = oracle.encode(text)
        check(ids == encoding.ids, f"{name}: other post-processed ids", text)
        whole = oracle.decode(ids, skip_special_tokens=False)
        check(streamed == whole, f"{name}: other streamed text", text)
        # After a byte that it drops, the offsets of `tokenizers` are wrong to the end of the word.
        if not drops_text(oracle, text):
            check(offsets == utf16_offsets(text, encoding.offsets), f"{name}: other offsets", text)
            with_offsets += 1
    return {"Tokenizer": name, "Ids, all equal": count, "Strings with equal offsets": with_offsets}


def by_tokenizers(tokenizer: Tokenizer) -> Oracle:
    encode = tokenizer.encode_batch_fast
    return lambda texts: [each.ids for each in encode(texts, add_special_tokens=False)]


def compare(folder: Path, documents: list[str], oracle: Oracle, name: str) -> int:
    ids = numpy.load(folder / "ids.npy")
    offsets = numpy.load(folder / "ids.offsets.npy").tolist()
    if len(offsets) != len(documents) + 1:
        raise BenchError(f"{name}: {len(offsets) - 1} documents, not {len(documents)}")
    for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
        texts = documents[first : first + DOCUMENTS_AT_ONCE]
        for index, expected in enumerate(oracle(texts), first):
            ours = ids[offsets[index] : offsets[index + 1]].tolist()
            check(ours == expected, f"{name}: other ids", documents[index])
    return len(ids)


def drops_text(oracle: Tokenizer, text: str) -> bool:
    if oracle.model.unk_token is not None:
        return False
    words = oracle.pre_tokenizer.pre_tokenize_str(text)
    return any(oracle.token_to_id(char) is None for word, _ in words for char in word)


def check(is_equal: bool, problem: str, text: str) -> None:
    if not is_equal:
        raise BenchError(f"{problem} for {text[:400]!a}")
