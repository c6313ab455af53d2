"""`--sentencepiece` beside `sentencepiece`: the same pieces and ids, and Llama 2 extended."""

import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from ..corpora import corpus, excerpt
from ..documents import documents_from, write_jsonl
from ..piece_oracle import Piece, pieces_of
from ..process import Argument, BenchError, pairmill, run_or_fail, scratch_folder
from ..published import mistral_files, tokenizer_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..samples import awkward_text, declaration
from ..settings import Settings
from .ids import by_tokenizers, compare

TEXT_BYTES = 50_000_000
VOCAB_SIZE = 32_000
BUDGET_MIB = 256
ENCODED_BYTES = 3_000_000
AWKWARD_STRINGS = 2000
MARKERS = ("<s>", "[INST]", "[REF]", "[REFERENCE_DOC_1]", "<0x41>", "▁", " " * 19)
NEW_TOKENS = 5000
# The first two bytes of a script's letters in UTF-8, and its declaration of human rights.
LANGUAGES = {"Khmer": (rb"\xe1[\x9e\x9f]", "khm"), "Korean": (rb"[\xeb\xec][\x80-\xbf]", "kor")}


def measure(settings: Settings) -> Iterator[Table]:
    with scratch_folder() as folder:
        for name in settings.corpora:
            yield compare_training(corpus(name), TEXT_BYTES, folder, settings)
        yield compare_ids(folder, settings)
        yield extend_llama(folder, settings)
    # Starting and writing take the same time at any size, so a longer run shows the rest.
    first = corpus(settings.corpora[0])
    if first.stat().st_size > TEXT_BYTES:
        with scratch_folder() as folder:
            yield compare_training(first, None, folder, settings)


def cli(folder: Path, settings: Settings, *arguments: Argument) -> None:
    command = pairmill(*arguments)
    run_or_fail(
        f"pairmill {arguments[0]}", command, folder, timeout_seconds=settings.timeout_seconds
    )


def compare_training(
    source: Path, most_bytes: int | None, folder: Path, settings: Settings
) -> Table:
    """Leaves Pairmill's tokenizer in a folder with the corpus's name."""
    # SentencePiece skips a line that holds U+2585, and Pairmill skips none.
    text = folder / source.name
    content = excerpt(source, most_bytes) if most_bytes else source.read_bytes()
    text.write_bytes(content.replace("▅".encode(), b""))
    size = text.stat().st_size
    title = (
        f"{source.name} ({size / 1e6:,.0f} MB), {VOCAB_SIZE:,} pieces, {settings.threads} threads"
    )
    say(title)
    flags: list[Argument] = [
        "--sentencepiece",
        "--documents=lines",
        f"--threads={settings.threads}",
    ]
    ours = pairmill("train", text, *flags, f"--vocab-size={VOCAB_SIZE}", "-o", ".")
    theirs: list[Argument] = [sys.executable, "-m", "pairmill_bench.piece_oracle", text]
    entrants = [
        Entrant("pairmill", ours),
        Entrant(f"pairmill --memory {BUDGET_MIB}MiB", [*ours, f"--memory={BUDGET_MIB}MiB"]),
        Entrant("sentencepiece", [*theirs, VOCAB_SIZE, settings.threads], once=True),
    ]
    expected: list[Piece] = []

    def check(entrant: Entrant, output: Path) -> None:
        pieces = pieces_of((output / "tokenizer.model").read_bytes())
        if not expected:
            expected.extend(pieces)
            shutil.copytree(output, folder / "trained" / source.stem)
        if pieces != expected:
            pairs = zip(expected, pieces, strict=False)
            first = next((pair for pair in pairs if pair[0] != pair[1]), "their number")
            raise BenchError(f"{source.name}: the pieces of {entrant.name} differ in {first}")

    results = race(
        entrants,
        inputs=[text],
        runs=settings.runs,
        timeout_seconds=settings.timeout_seconds,
        check=check,
    )
    if max(run.peak_memory_bytes for run in results[entrants[1].name].runs) > BUDGET_MIB << 20:
        raise BenchError(f"{source.name}: training took more than {BUDGET_MIB} MiB")
    first = results["pairmill"]
    rows: list[dict[str, Cell]] = [
        {
            "Trainer": name,
            "Seconds": result.seconds,
            "Time / Pairmill's": result.seconds.median / first.seconds.median,
            "CPU seconds": result.cpu_seconds.median,
            "Peak MB": result.peak_megabytes,
            "Memory / Pairmill's": result.peak_megabytes.median / first.peak_megabytes.median,
            "Pieces and scores, all equal": len(expected),
        }
        for name, result in results.items()
    ]
    facts: dict[str, str | int] = {"corpus": source.name, "corpusBytes": size}
    return Table(title, rows, facts=facts, packages=["sentencepiece"])


def compare_ids(folder: Path, settings: Settings) -> Table:
    documents, _ = documents_from(settings.corpora, ENCODED_BYTES)
    documents += [awkward_text(seed, 60, MARKERS)[5:] for seed in range(AWKWARD_STRINGS)]
    text = write_jsonl(documents, folder / "text.jsonl")
    models = {
        f"Ours, of {each.name}": each / "tokenizer.model" for each in folder.glob("trained/*")
    }
    models |= {f"Mistral {file.suffix[1:]}": file for file in mistral_files("*.model.v*")}
    rows: list[dict[str, Cell]] = []
    for name, file in sorted(models.items()):
        say(f"{name} against sentencepiece")
        cli(folder, settings, "tokenize", file, text, "-o", "ids.npy")
        equal = compare(folder, documents, SentencePieceProcessor(str(file)).encode, name)
        cli(folder, settings, "export", file, "--to=hf", "-o", "hf")
        # `tokenizers` finds control pieces in the text, which SentencePiece never does.
        cli(folder, settings, "tokenize", file, text, "--allow-special", "-o", "ids.npy")
        exported = Tokenizer.from_file(str(folder / "hf/tokenizer.json"))
        in_json = compare(folder, documents, by_tokenizers(exported), name)
        rows.append(
            {"Model": name, "Equal in sentencepiece": equal, "Equal in tokenizers": in_json}
        )
    title = f"Ids of {ENCODED_BYTES / 1e6:,.0f} MB and {AWKWARD_STRINGS:,} awkward strings"
    return Table(title, rows, packages=["sentencepiece", "tokenizers"])


def extend_llama(folder: Path, settings: Settings) -> Table:
    """Learns from the first corpus's lines in a language, and measures on a text from elsewhere."""
    from transformers import AutoTokenizer

    def measured(tokenizer_files: Path, text: str) -> tuple[int, int]:
        tokens = AutoTokenizer.from_pretrained(tokenizer_files).tokenize(text)
        return len(tokens), sum(token.startswith("<0x") and token != "<0x0A>" for token in tokens)

    base = tokenizer_folder("llama2")
    rows: list[dict[str, Cell]] = []
    for language, (letters, code) in LANGUAGES.items():
        say(f"Llama 2 for {language}")
        text = folder / f"{code}.txt"
        with corpus(settings.corpora[0]).open("rb") as lines:
            text.write_bytes(b"".join(filter(re.compile(letters).search, lines)))
        if text.stat().st_size == 0:
            rows.append({"Language": language, "Training MB": "none in the first corpus"})
            continue
        cli(folder, settings, "train", text, "--base", base, "--add", NEW_TOKENS, "-o", code)
        before, after = (measured(each, declaration(code)) for each in (base, folder / code))
        rows.append(
            {
                "Language": language,
                "Training MB": text.stat().st_size / 1e6,
                "Tokens before": before[0],
                "Tokens after": after[0],
                "Byte tokens before": before[1],
                "Byte tokens after": after[1],
                "Byte tokens lost, %": 100 * (1 - after[1] / before[1]),
            }
        )
    title = f"Llama 2 with {NEW_TOKENS:,} more tokens, on the declaration of human rights"
    return Table(
        f"{title}; line feeds are not among the byte tokens", rows, packages=["transformers"]
    )
