"""Not a timing: the merges of `train --like` against those of `train_new_from_iterator`."""

import json
from collections.abc import Iterator
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models
from tokenizers.pre_tokenizers import (
    ByteLevel,
    Digits,
    PreTokenizer,
    Punctuation,
    Sequence,
    Split,
)

from ..documents import documents_from, write_jsonl
from ..process import BenchError, pairmill, run_or_fail, scratch_folder
from ..published import tekken_folder, tokenizer_folder
from ..race import say
from ..report import Cell, Table
from ..settings import Settings

TEXT_BYTES = 12_000_000
CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
KIMI = (
    rf"[\p{{Han}}]+|[^\r\n\p{{L}}\p{{N}}]?{UPPER}*{LOWER}+{CONTRACTION}"
    rf"|[^\r\n\p{{L}}\p{{N}}]?{UPPER}+{LOWER}*{CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
SHAPES: dict[str, list[PreTokenizer]] = {
    "Falcon": [
        Punctuation("contiguous"),
        ByteLevel(add_prefix_space=False),
        Digits(),
        Split(Regex("[0-9][0-9][0-9]"), "isolated"),
    ],
    "Kimi K2": [Split(Regex(KIMI), "isolated"), ByteLevel(add_prefix_space=False, use_regex=False)],
}


def shaped(steps: list[PreTokenizer], folder: Path) -> Path:
    """A tokenizer with these pre-tokenizers, and no merges."""
    alphabet = {char: id for id, char in enumerate(sorted(ByteLevel.alphabet()))}
    tokenizer = Tokenizer(models.BPE(alphabet, []))
    tokenizer.pre_tokenizer = Sequence(steps)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|eos|>"])
    folder.mkdir()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def likes_in(folder: Path) -> dict[str, Path]:
    """Three published tokenizers, and the shapes, which are written to the folder."""
    return {
        "SmolLM2": tokenizer_folder("smollm2"),
        "DeepSeek V3": tokenizer_folder("deepseek_v3"),
        "Tekken": tekken_folder(),
        **{name: shaped(steps, folder / name) for name, steps in SHAPES.items()},
    }


def equal_merges(like: Path, documents: list[str], vocab_size: int, folder: Path) -> int:
    """How many merges there are. It fails unless they, and the ids up to them, are the oracle's."""
    from transformers import PreTrainedTokenizerFast

    # AutoTokenizer would put the pipeline of SmolLM2's class in place of its file's.
    old = PreTrainedTokenizerFast(tokenizer_file=str(like / "tokenizer.json"))
    added = old.added_tokens_decoder.values()
    # The oracle does not cut added tokens out of the text, and drops those that are not special.
    texts = [text for text in documents if not any(token.content in text for token in added)]
    dropped = sum(not token.special for token in added)
    new = old.train_new_from_iterator(texts, vocab_size - dropped, show_progress=False)
    theirs = json.loads(new.backend_tokenizer.to_str())["model"]

    text = write_jsonl(texts, folder / "text.jsonl")
    flags = [f"--vocab-size={vocab_size}", "--min-frequency=1", "--no-checkpoint"]
    command = pairmill("train", text, "--like", like, *flags, "-o", "new")
    run_or_fail("pairmill train", command, folder, timeout_seconds=600)
    ours = json.loads((folder / "new/tokenizer.json").read_bytes())["model"]
    if ours["merges"] != theirs["merges"] or not theirs["vocab"].items() <= ours["vocab"].items():
        raise BenchError(f"{like}: other merges or ids than train_new_from_iterator's")
    return len(ours["merges"])


def measure(settings: Settings) -> Iterator[Table]:
    documents, size = documents_from(settings.corpora, TEXT_BYTES)
    vocab_size = min(settings.vocab_sizes)
    rows: list[dict[str, Cell]] = []
    with scratch_folder() as folder:
        for name, like in likes_in(folder).items():
            say(f"Like {name}")
            equal = equal_merges(like, documents, vocab_size, folder)
            rows.append({"Like": name, "Merges, all equal": equal})
    title = f"Merges of --like and of train_new_from_iterator, on {size / 1e6:,.1f} MB"
    yield Table(title, rows, facts={"textBytes": size}, packages=["tokenizers", "transformers"])
