"""The program that is timed for each peer: the gpt2 pattern, by its fastest documented call.

    python -m pairmill_bench.peer_calls PEER CORPUS VOCAB_SIZE

It writes `tokenizer.json` where the peer can, and otherwise `tokens.hex`: a line for each merged
token, in order. sentencepiece has words of its own, and writes `pieces.model`.
RAYON_NUM_THREADS sets the threads. A peer pays for its own imports only.
"""

# ruff: noqa: PTH123 (importing pathlib would be charged to the peer)

import os
import sys
from collections.abc import Callable, Iterable

from .patterns import GPT2


def train_gigabpe(corpus: str, vocab_size: int) -> None:
    import gigabpe

    gigabpe.train_tokenizer(
        [corpus],
        vocab_size=vocab_size,
        output="tokenizer.json",
        pretokenizer="bytelevel",
        min_frequency=2,
        threads=int(os.environ["RAYON_NUM_THREADS"]),
    )


def train_gigatoken(corpus: str, vocab_size: int, separator: bytes) -> None:
    import gigatoken

    # It counts in parallel only between separators.
    _, merges = gigatoken.train_bpe(corpus, vocab_size, [], separator=separator)
    write_tokens(left + right for left, right in merges)


def train_ffbpe(corpus: str, vocab_size: int) -> None:
    import ffbpe

    with open(corpus, encoding="utf-8", newline="\n") as lines:
        vocab = ffbpe.train_bpe(lines, vocab_size=vocab_size).vocab
    write_tokens(sorted(vocab, key=vocab.get)[256:])


def train_sentencepiece(corpus: str, vocab_size: int) -> None:
    import sentencepiece

    from .piece_oracle import settings_of

    threads = int(os.environ["RAYON_NUM_THREADS"])
    settings = settings_of({"vocabSize": vocab_size})
    sentencepiece.SentencePieceTrainer.train(
        input=corpus, model_prefix="pieces", num_threads=threads, **settings
    )


def train_rustbpe(corpus: str, vocab_size: int) -> None:
    import rustbpe

    tokenizer = rustbpe.Tokenizer()
    with open(corpus, encoding="utf-8", newline="\n") as lines:
        # Lines are short, so a buffer larger than the default keeps its threads busier.
        tokenizer.train_from_iterator(lines, vocab_size, buffer_size=1 << 17, pattern=GPT2)
    write_tokens(bytes(token) for token, _ in tokenizer.get_mergeable_ranks()[256:])


def train_tokenizers(corpus: str, vocab_size: int) -> None:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        min_frequency=2,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train([corpus], trainer)
    tokenizer.save("tokenizer.json", pretty=False)


def write_tokens(tokens: Iterable[bytes]) -> None:
    with open("tokens.hex", "w") as out:
        out.writelines(f"{token.hex()}\n" for token in tokens)


CALLS: dict[str, Callable[[str, int], None]] = {
    "gigabpe": train_gigabpe,
    "gigatoken": lambda corpus, size: train_gigatoken(corpus, size, b"\n"),
    "gigatoken-paragraphs": lambda corpus, size: train_gigatoken(corpus, size, b"\n\n"),
    "ffbpe": train_ffbpe,
    "sentencepiece": train_sentencepiece,
    "rustbpe": train_rustbpe,
    "tokenizers": train_tokenizers,
}

if __name__ == "__main__":
    CALLS[sys.argv[1]](sys.argv[2], int(sys.argv[3]))
