"""`sentencepiece` with the settings that `--sentencepiece` stands for. It is also the timed peer:

python -m pairmill_bench.piece_oracle CORPUS VOCAB_SIZE THREADS
"""

import io
import sys
from collections.abc import Iterable
from typing import Any

import sentencepiece

from .options import Options

Piece = tuple[str, float, str]


def settings_of(options: Options) -> dict[str, Any]:
    return {
        "model_type": "bpe",
        "vocab_size": options["vocabSize"],
        "character_coverage": options.get("characterCoverage", 0.99995),
        "max_sentencepiece_length": options.get("maxTokenChars", 16),
        "split_digits": options.get("splitDigits", True),
        "split_by_unicode_script": options.get("splitScripts", True),
        "add_dummy_prefix": options.get("prefixSpace", True),
        "byte_fallback": options.get("byteFallback", True),
        "control_symbols": options.get("specials", []),
        "user_defined_symbols": options.get("added", []),
        "allow_whitespace_only_pieces": True,
        "normalization_rule_name": "identity",
        "remove_extra_whitespaces": False,
        "max_sentence_length": 1 << 30,
        "minloglevel": 2,
    }


def train(sentences: Iterable[str], options: Options, **settings: object) -> bytes:
    """A `.model` file. `settings` are spelled as `sentencepiece` takes them."""
    model = io.BytesIO()
    given: dict[str, Any] = {**settings_of(options), **settings}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences), model_writer=model, **given
    )
    return model.getvalue()


def pieces_of(model: bytes) -> list[Piece]:
    """Each piece with its score and type, in id order."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    name_of = ModelProto.SentencePiece.Type.Name
    return [
        (one.piece, one.score, name_of(one.type)) for one in ModelProto.FromString(model).pieces
    ]


if __name__ == "__main__":
    corpus, size, threads = sys.argv[1:]
    sentencepiece.SentencePieceTrainer.train(
        input=corpus,
        model_prefix="tokenizer",
        num_threads=int(threads),
        **settings_of({"vocabSize": int(size)}),
    )
