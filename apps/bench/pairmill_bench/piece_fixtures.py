"""Writes down what SentencePiece learns from a small text, for `npm test` to check without Python.

apps/bench/python -m pairmill_bench.piece_fixtures
"""

import json

from sentencepiece import SentencePieceProcessor

from . import piece_oracle
from .options import Options
from .places import REPOSITORY
from .samples import awkward_text, declaration

FOLDER = REPOSITORY / "packages/core/test/fixtures/sentencepiece"
MARKERS = ("<s>", "<0x41>", "[INST]", "[REF]", "▁", "    ", "\x1f", "ー", "１２")

CASES: dict[str, Options] = {
    "llama": {"vocabSize": 760, "specials": ["[INST]"], "added": ["[REF]"]},
    "other-flags": {
        "vocabSize": 450,
        "characterCoverage": 0.98,
        "maxTokenChars": 4,
        "splitDigits": False,
        "splitScripts": False,
        "prefixSpace": False,
        "byteFallback": False,
    },
}


def sentences() -> list[str]:
    texts = [declaration(language)[:300] for language in ("eng", "hin", "jpn")]
    # Its iterator drops the line ends at the end of a sentence, so these end in a full stop.
    return [f"{text}." for text in [*texts, awkward_text(seed=1, fragments=300, extra=MARKERS)]]


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    samples = ["[REF]", " All human beings[REF]are", awkward_text(2, 80, MARKERS)]
    for name, options in CASES.items():
        model = piece_oracle.train(sentences(), options)
        processor = SentencePieceProcessor(model_proto=model)
        ids = processor.encode(samples)
        fields = {
            "options": options,
            "sentences": sentences(),
            "samples": samples,
            "ids": ids,
            "decoded": processor.decode(ids),
        }
        (FOLDER / f"{name}.model").write_bytes(model)
        (FOLDER / f"{name}.json").write_bytes(
            f"{json.dumps(fields, ensure_ascii=False)}\n".encode()
        )


if __name__ == "__main__":
    main()
