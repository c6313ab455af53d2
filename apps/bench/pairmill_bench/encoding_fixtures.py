"""Records how `tokenizers` encodes with the features of other people's tokenizer.json files.

apps/bench/python -m pairmill_bench.encoding_fixtures
"""

import json
import random
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from .places import REPOSITORY

FILE = REPOSITORY / "packages/core/test/fixtures/loading/variants.json"
FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
PARTS = ["cat", "the", " ", "  ", "\n", "\u3000", "_", "é", "e\u0301", "ﬁ", "fi", "7", "<a>", "<b>"]
GPT2 = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}


def base() -> dict[str, Any]:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=268, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(["the cat   the fi é\n\n"], trainer)
    model: dict[str, Any] = json.loads(tokenizer.to_str())["model"]
    # No merge leads to this token, so only ignore_merges finds it.
    model["vocab"]["catcat"] = len(model["vocab"])
    return model


def variant(model: dict[str, Any], seed: int, text_count: int) -> dict[str, Any]:
    rng = random.Random(seed)
    contents = rng.sample(["<a>", "<a><b>", "<b>", "cat ", "ﬁ", "e\u0301", "_7", "a>"], 4)
    added = [
        {"id": 0, "content": content} | {flag: rng.random() < 0.4 for flag in FLAGS}
        for content in contents
    ]
    parts = {
        "added_tokens": added,
        "normalizer": [None, {"type": "NFC"}, {"type": "NFKC"}][seed % 3],
        "pre_tokenizer": GPT2 | {"add_prefix_space": seed % 4 == 1},
    }
    ignore_merges = seed % 2 == 0
    file = parts | {"model": model | {"ignore_merges": ignore_merges}}
    tokenizer = Tokenizer.from_str(json.dumps(file))
    texts = ["catcat"] + ["".join(rng.choices(PARTS + contents, k=12)) for _ in range(text_count)]
    allowed = [tokenizer.encode(text).ids for text in texts]
    tokenizer.encode_special_tokens = True
    plain = [tokenizer.encode(text).ids for text in texts]
    return {
        "parts": parts,
        "ignoreMerges": ignore_merges,
        "texts": texts,
        "allowed": allowed,
        "plain": plain,
    }


def fixture(variant_count: int, text_count: int) -> str:
    model = base()
    variants = (variant(model, seed, text_count) for seed in range(variant_count))
    lines = [json.dumps(value, ensure_ascii=False) for value in (model, *variants)]
    return "[\n" + ",\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    FILE.parent.mkdir(parents=True, exist_ok=True)
    FILE.write_bytes(fixture(variant_count=12, text_count=6).encode())
