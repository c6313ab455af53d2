"""Writes down what Hugging Face learns from small texts, for `npm test` to check without Python.

apps/bench/python -m pairmill_bench.training_fixtures
"""

import json

from . import oracle
from .options import Options
from .places import REPOSITORY
from .samples import awkward_text, declaration

FOLDER = REPOSITORY / "packages/core/test/fixtures/hugging-face"

CASES: dict[str, Options] = {
    "o200k-specials": {"vocabSize": 400, "specials": ["<|end|>", "<|end|>\n"]},
    "cl100k-nfc-limits": {
        "vocabSize": 1000,
        "pattern": "cl100k",
        "normalize": "nfc",
        "minFrequency": 5,
        "maxTokenBytes": 4,
    },
    "qwen2-chars-nfkc": {
        "vocabSize": 350,
        "pattern": "qwen2",
        "alphabet": "chars",
        "normalize": "nfkc",
    },
    "gpt2": {"vocabSize": 400, "pattern": "gpt2"},
    "whitespace-chars-rare": {
        "vocabSize": 250,
        "pattern": "whitespace",
        "alphabet": "chars",
        "minCharCount": 3,
    },
    "regex": {"vocabSize": 400, "regex": r" ?\p{L}+|\d{1,2}|\s+"},
}


def fixture(options: Options) -> str:
    specials = tuple(options.get("specials", []))
    texts = [declaration(language)[:500] for language in ("eng", "hin", "vie")]
    texts.append(awkward_text(seed=1, fragments=400, extra=specials))
    sample = "All human beings, year 73519" + "".join(specials) + awkward_text(2, 60, specials)
    tokenizer = oracle.train(texts, options)
    vocab = tokenizer.get_vocab()
    ids = tokenizer.encode(sample).ids
    fields = {
        "options": options,
        "texts": texts,
        "tokens": sorted(vocab, key=vocab.__getitem__),
        "merges": oracle.model_of(tokenizer)["merges"],
        "sample": sample,
        "ids": ids,
        "decoded": tokenizer.decode(ids, skip_special_tokens=False),
    }
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, case in CASES.items():
        (FOLDER / f"{name}.json").write_bytes(fixture(case).encode())
