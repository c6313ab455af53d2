"""Not a timing: what `prune` costs Llama 3, and `audit` against a count in Python."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..audit_twin import KINDS, audit_lists
from ..documents import write_jsonl
from ..manuals import help_pages, texts_in
from ..process import Argument, BenchError, Run, pairmill, run_or_fail, scratch_folder
from ..published import tokenizer_folder
from ..race import say
from ..report import Cell, Table
from ..settings import Settings

LANGUAGES = ("en-us", "de", "ru", "ja")
PRUNED_SIZE = 16_000
AUDITED = ("llama3_1", "qwen3", "gpt2", "llama2", "gemma3")
CHAT = [{"role": "user", "content": "Hello"}]


def cli(folder: Path, *arguments: Argument) -> Run:
    return run_or_fail("pairmill", pairmill(*arguments), folder, timeout_seconds=600)


def pruned_row(train: list[str], test: list[str], folder: Path) -> dict[str, Cell]:
    from transformers import AutoTokenizer

    llama = tokenizer_folder("llama3_1")
    text = write_jsonl(train, folder / "train.jsonl")
    cli(folder, "prune", llama, "--on", text, f"--vocab-size={PRUNED_SIZE}", "-o", "pruned")
    cli(folder, "export", llama, "--to=hf", f"--vocab-size={PRUNED_SIZE}", "-o", "cut")
    whole, pruned, cut = map(
        AutoTokenizer.from_pretrained, (llama, folder / "pruned", folder / "cut")
    )
    old_ids = json.loads((folder / "pruned/kept_tokens.json").read_bytes())["oldIds"]
    chats = [each.apply_chat_template(CHAT, tokenize=False) for each in (whole, pruned)]
    if len(pruned) != PRUNED_SIZE or chats[0] != chats[1]:
        raise BenchError("the pruned tokenizer has another size or chat template")
    for sample in [*test, chats[0]]:
        mapped = [old_ids[id] for id in pruned.encode(sample)]
        if whole.decode(mapped) != whole.decode(whole.encode(sample)):
            raise BenchError("the old ids of a pruned tokenizer's tokens spell another text")
    before, after, earliest = (
        sum(map(len, each(test, add_special_tokens=False).input_ids))
        for each in (whole, pruned, cut)
    )
    return {
        "Pruned on, MB": sum(len(page.encode()) for page in train) / 1e6,
        "Tokens before": before,
        "Tokens after": after,
        "More, %": 100 * (after / before - 1),
        "More with the earliest merges, %": 100 * (earliest / before - 1),
    }


def audited_row(tokenizer: Path, documents: list[str], folder: Path) -> dict[str, Cell]:
    file = tokenizer / "tokenizer.json"
    text = folder / "all.jsonl"
    ours = cli(folder, "audit", file, "--on", text, "--allow-special", "--json").json()
    theirs = audit_lists(file, documents)
    if differing := [kind for kind in KINDS if ours[kind] != theirs[kind]]:
        raise BenchError(f"{file}: Python finds other tokens that are {', '.join(differing)}")
    return {"Tokens": ours["vocabSize"]} | {kind: len(ours[kind]) for kind in KINDS}


def measure(_settings: Settings) -> Iterator[Table]:
    manuals = {language: help_pages(language) for language in LANGUAGES}
    with scratch_folder() as folder:
        rows: list[dict[str, Cell]] = []
        for language, pages in manuals.items():
            say(f"Pruning for {language}")
            row = pruned_row(texts_in(pages, "train"), texts_in(pages, "test"), folder)
            rows.append({"Language": language, **row})
        title = f"Llama 3 pruned to {PRUNED_SIZE:,} tokens, on held-out pages, in transformers"
        yield Table(title, rows, packages=["tokenizers", "transformers"])

        documents = [text for pages in manuals.values() for text in texts_in(pages, "test")]
        text = write_jsonl(documents, folder / "all.jsonl")
        cli(folder, "train", text, "--no-checkpoint", "-o", "own")
        audited = {"Pairmill's": folder / "own"} | {
            name: tokenizer_folder(name) for name in AUDITED
        }
        rows = []
        for name, tokenizer in audited.items():
            say(f"Auditing {name}")
            rows.append({"Tokenizer": name, **audited_row(tokenizer, documents, folder)})
        size = sum(len(page.encode()) for page in documents)
        title = f"The lists of audit, all equal to Python's, on {size / 1e6:,.1f} MB"
        yield Table(title, rows, facts={"textBytes": size}, packages=["tokenizers"])
