"""Not a timing: the ids of `llama-tokenize` for each GGUF export, against Pairmill's own."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus, excerpt
from ..places import REPOSITORY
from ..process import BenchError, pairmill, run_or_fail, scratch_folder
from ..published import ON_HUB, ON_NPM, mistral_files, tekken_folder, tokenizer_folder
from ..race import say
from ..report import Cell, Table
from ..samples import awkward_text, declarations
from ..settings import Settings

BUILD = 9222
TEXT_BYTES = 900_000
AWKWARD_FRAGMENTS = 40_000
MARKERS = ("<s>", "</s>", "<|end|>", "<think>", "<|endoftext|>", "<|im_start|>", "▁", "~", "`")
# The docs name these two exceptions: a contraction in a long s, and a character new in Unicode 16.
EXCEPTIONS = ("ſ", "\U00010d50")

CHAT = ["--bos-token=<s>", "--eos-token=</s>", "--special=<|end|>", "--add-bos", "--reserved=8"]
PATTERNS = "gpt2 cl100k qwen2 qwen35 deepseek3 o200k tekken".split()
TRAINED = {
    **{name: [f"--pattern={name}", "--added=<think>"] for name in PATTERNS},
    "qwen2 with NFC": ["--pattern=qwen2", "--normalize=nfc"],
    "SentencePiece": ["--sentencepiece"],
    "SentencePiece with an added token": ["--sentencepiece", "--added=<think>"],
    "The same with no prefix space": ["--sentencepiece", "--added=<think>", "--no-prefix-space"],
}


def measure(settings: Settings) -> Iterator[Table]:
    share = TEXT_BYTES // len(settings.corpora)
    texts = [excerpt(corpus(name), share).decode() for name in settings.corpora]
    text = "".join([*texts, *declarations(), awkward_text(0, AWKWARD_FRAGMENTS, MARKERS)])
    text = text.translate(dict.fromkeys(map(ord, EXCEPTIONS)))
    rows: list[dict[str, Cell]] = []
    with scratch_folder() as folder:
        (folder / "text.txt").write_bytes(text.encode())
        tokenizers = {name: folder / name for name in TRAINED}
        for name, flags in TRAINED.items():
            size = ["--vocab-size=16000", "--documents=lines", "--no-checkpoint"]
            train = pairmill("train", "text.txt", *flags, *CHAT, *size, "-o", name)
            run_or_fail("pairmill train", train, folder, timeout_seconds=settings.timeout_seconds)
        tokenizers |= {f"Published {name}": tokenizer_folder(name) for name in [*ON_HUB, *ON_NPM]}
        tokenizers |= {"Published tekken": tekken_folder()}
        tokenizers |= {file.name: file for file in mistral_files("*.model.v*")}
        for name, tokenizer in tokenizers.items():
            say(name)
            rows.append({"Tokenizer": name, **compare(tokenizer, folder)})
    title = f"Ids of llama-tokenize, build {BUILD}, on {len(text.encode()) / 1e6:,.1f} MB"
    yield Table(title, rows, facts={"llamaCppBuild": BUILD})


def compare(tokenizer: Path, folder: Path) -> dict[str, Cell]:
    def output_of(command: list[str]) -> str:
        return subprocess.check_output(command, cwd=folder, text=True)

    export = pairmill("export", tokenizer, "--to=gguf", "-o", "vocab.gguf", "--json")
    strict = subprocess.run(export, cwd=folder, capture_output=True, text=True)
    refusal = json.loads(strict.stderr.splitlines()[-1])["message"] if strict.returncode else ""
    if (
        refusal
        and subprocess.run([*export, "--inexact"], cwd=folder, capture_output=True).returncode
    ):
        return {"Refused": refusal, "Ids": "not written"}
    flags = ["--ids", "--log-disable", "--no-escape"]
    theirs = json.loads(output_of([llama_tokenize(), "-m", "vocab.gguf", "-f", "text.txt", *flags]))
    encode = pairmill("encode", tokenizer, "text.txt", "--allow-special", "--post-process")
    ours = [int(each) for each in output_of(encode).split()]
    if ours != theirs and not refusal:
        raise BenchError(f"{tokenizer.name}: exported, and llama-tokenize gives other ids")
    return {"Refused": refusal or "no", "Ids": "equal" if ours == theirs else "differ"}


def llama_tokenize() -> str:
    install = [str(REPOSITORY / ".ci/conda-prefix"), "PAIRMILL_LLAMA_CPP", "llama-tokenize"]
    prefix = subprocess.check_output([*install, f"llama.cpp={BUILD}=cpu*"], text=True)
    return f"{prefix.strip()}/bin/llama-tokenize"
