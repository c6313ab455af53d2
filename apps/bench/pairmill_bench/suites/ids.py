"""Not a timing: Pairmill's ids against those of tokenizers and tiktoken, document by document."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy
from tokenizers import Tokenizer

from ..corpora import corpus
from ..documents import documents_of, write_jsonl
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..published import ranks_file, tiktoken_encoding, tokenizer_json
from ..race import say
from ..report import Cell, Table
from ..samples import awkward_text
from ..settings import Settings

TEXT_BYTES = 50_000_000
AWKWARD_STRINGS = 2000
DOCUMENTS_AT_ONCE = 200
MARKERS = ("<|endoftext|>", "<|eot_id|>", "<|im_start|>", "<think>", "<|im_")

Oracle = Callable[[list[str]], list[list[int]]]


def by_tokenizers(file: Path) -> Oracle:
    encode = Tokenizer.from_file(str(file)).encode_batch_fast
    return lambda texts: [each.ids for each in encode(texts, add_special_tokens=False)]


def by_tiktoken(file: Path, pattern: str | None) -> Oracle:
    encoding = tiktoken_encoding(file, pattern)
    return lambda texts: encoding.encode_batch(texts, allowed_special="all")


def measure(settings: Settings) -> Iterator[Table]:
    share = TEXT_BYTES // len(settings.corpora)
    documents = [text for name in settings.corpora for text in documents_of(corpus(name), share)]
    size = sum(len(text.encode()) for text in documents)
    documents += [awkward_text(seed, 60, MARKERS) for seed in range(AWKWARD_STRINGS)]
    rows: list[dict[str, Cell]] = []
    with scratch_folder() as folder:

        def cli(*arguments: Argument) -> None:
            run_or_fail(
                f"pairmill {arguments[0]}",
                pairmill(*arguments),
                folder,
                timeout_seconds=settings.timeout_seconds,
            )

        text = write_jsonl(documents, folder / "text.jsonl")
        cli("train", text, "--eos-token", MARKERS[0], "--no-checkpoint", "-o", "ours")
        cli("export", "ours", "--to", "tiktoken", "-o", "ours.tiktoken")
        cases: list[tuple[str, Path, str | None]] = [
            ("Pairmill's own", folder / "ours/tokenizer.json", None),
            ("Pairmill's own", folder / "ours.tiktoken", None),
            ("GPT-2", tokenizer_json("gpt2"), None),
            ("GPT-2", ranks_file("gpt2"), "gpt2"),
            ("Llama 3", tokenizer_json("llama3"), None),
            ("Qwen 3", tokenizer_json("qwen3"), None),
            ("o200k", ranks_file("o200k"), "o200k"),
        ]
        for name, file, pattern in cases:
            is_json = file.suffix == ".json"
            library = "tokenizers" if is_json else "tiktoken"
            say(f"{name} against {library}")
            flags = ["--pattern", pattern] if pattern else []
            cli("tokenize", file, text, *flags, "--allow-special", "-o", "ids.npy")
            oracle = by_tokenizers(file) if is_json else by_tiktoken(file, pattern)
            equal = compare(folder, documents, oracle, f"{name}, against {library}")
            rows.append({"Tokenizer": name, "Against": library, "Ids, all equal": equal})
    title = f"Ids of {size / 1e6:,.1f} MB and {AWKWARD_STRINGS:,} awkward strings"
    yield Table(title, rows, facts={"textBytes": size}, packages=["tokenizers", "tiktoken"])


def compare(folder: Path, documents: list[str], oracle: Oracle, name: str) -> int:
    ids = numpy.load(folder / "ids.npy")
    offsets = numpy.load(folder / "ids.offsets.npy").tolist()
    if len(offsets) != len(documents) + 1:
        raise BenchError(f"{name}: {len(offsets) - 1} documents, not {len(documents)}")
    for first in range(0, len(documents), DOCUMENTS_AT_ONCE):
        texts = documents[first : first + DOCUMENTS_AT_ONCE]
        for index, expected in enumerate(oracle(texts), first):
            if ids[offsets[index] : offsets[index + 1]].tolist() != expected:
                raise BenchError(f"{name}: other ids for {documents[index][:400]!a}")
    return len(ids)
