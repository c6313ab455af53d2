"""A balanced mix beside ParityBpeTrainer: time, and the tokens of pages that neither saw."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tokenizers import Tokenizer

from ..documents import write_jsonl
from ..manuals import draw, help_pages, texts_in
from ..parity_call import texts_of
from ..places import REPOSITORY
from ..process import BenchError, pairmill, scratch_folder
from ..race import Entrant, race, say
from ..report import Cell, Table
from ..settings import Settings

# The fraction of the training pages that each language gets.
LANGUAGES = {
    **{"en-us": 1, "de": 1, "es": 1 / 2, "ru": 1 / 2, "ja": 1 / 2, "zh-cn": 1 / 4},
    **{"pl": 1 / 4, "el": 1 / 4, "ko": 1 / 8, "tr": 1 / 8, "hu": 1 / 8, "fi": 1 / 16},
}
BALANCED, PLAIN, PARITY = "Pairmill, balanced", "Pairmill, plain", "ParityBpeTrainer"


def write_corpora(folder: Path) -> dict[str, list[str]]:
    """Writes `train/` and `dev/`, and returns each language's test pages."""
    manuals = {language: help_pages(language) for language in LANGUAGES}
    shared = set.intersection(*map(set, manuals.values()))
    for name in ("train", "dev"):
        (folder / name).mkdir()
    tests = {}
    for language, fraction in LANGUAGES.items():
        pages = {page: manuals[language][page] for page in shared}
        some = {page: text for page, text in pages.items() if draw(language + page) < fraction}
        write_jsonl(texts_in(some, "train"), folder / f"train/{language}.jsonl")
        write_jsonl(texts_in(pages, "dev"), folder / f"dev/{language}.jsonl")
        tests[language] = texts_in(pages, "test")
    return tests


def write_recipe(file: Path, mix: dict[str, object], vocab_size: int) -> Path:
    nodes = [
        *({"id": name, "op": "source", "paths": f"train/{name}.jsonl"} for name in LANGUAGES),
        {"id": "all", "op": "mix", "inputs": list(LANGUAGES), **mix},
        {"id": "out", "op": "train", "inputs": "all", "vocabSize": vocab_size, "pattern": "o200k"},
    ]
    file.write_text(json.dumps({"nodes": nodes}))
    return file


def gini(values: list[int]) -> float:
    return sum(abs(a - b) for a in values for b in values) / (2 * len(values) * sum(values))


def measure(settings: Settings) -> Iterator[Table]:
    vocab_size = min(settings.vocab_sizes)
    with scratch_folder() as folder:
        say("Dividing the pages")
        tests = write_corpora(folder)
        translations = {name: f"dev/{name}.jsonl" for name in LANGUAGES}
        balanced = write_recipe(folder / "balanced.json", {"balance": translations}, vocab_size)
        plain = write_recipe(folder / "plain.json", {"weights": {}}, vocab_size)
        threads = f"--threads={settings.threads}"
        entrants = [
            Entrant(BALANCED, pairmill("run", balanced, threads)),
            Entrant(PLAIN, pairmill("run", plain, threads)),
            Entrant(
                PARITY,
                [
                    sys.executable,
                    "-m",
                    "pairmill_bench.parity_call",
                    folder,
                    vocab_size,
                    *LANGUAGES,
                ],
                {
                    "RAYON_NUM_THREADS": str(settings.threads),
                    "PYTHONPATH": str(REPOSITORY / "apps/bench"),
                },
                once=True,
            ),
        ]
        costs: dict[str, list[int]] = {}

        def check(entrant: Entrant, ran_in: Path) -> None:
            made_in = ran_in if entrant.name == PARITY else folder / "out"
            tokenizer = Tokenizer.from_file(str(made_in / "tokenizer.json"))
            shutil.rmtree(folder / "out", ignore_errors=True)
            if (size := tokenizer.get_vocab_size()) != vocab_size:
                raise BenchError(f"{entrant.name} learned {size} tokens, not {vocab_size}")
            tokens = [sum(map(len, tokenizer.encode_batch_fast(each))) for each in tests.values()]
            if costs.setdefault(entrant.name, tokens) != tokens:
                raise BenchError(f"{entrant.name} gave another tokenizer this time")

        inputs = list(folder.glob("*/*.jsonl"))
        results = race(
            entrants,
            inputs=inputs,
            runs=settings.runs,
            timeout_seconds=settings.timeout_seconds,
            check=check,
        )
        sizes = {
            name: sum(len(text.encode()) for text in texts_of(folder / f"train/{name}.jsonl"))
            for name in LANGUAGES
        }

    rows: list[dict[str, Cell]] = [
        {
            "Trainer": name,
            "Seconds": result.seconds,
            "Time against the first": result.seconds.median / results[BALANCED].seconds.median,
            "Tokens of the worst language": max(costs[name]),
            "Tokens in all": sum(costs[name]),
            "Gini": gini(costs[name]),
        }
        for name, result in results.items()
    ]
    facts: dict[str, str | int] = {"vocabSize": vocab_size, "testPages": len(tests["en-us"])}
    title = f"{len(LANGUAGES)} languages in {vocab_size:,} tokens, on pages that no trainer saw"
    yield Table(title, rows, facts, packages=["tokenizers"])
    yield Table(
        "The tokens of each language",
        [
            {
                "Language": language,
                "Training MB": sizes[language] / 1e6,
                **{name: tokens[index] for name, tokens in costs.items()},
            }
            for index, language in enumerate(LANGUAGES)
        ],
    )
