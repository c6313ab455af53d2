"""The program that is timed for Hugging Face's parity-aware trainer. It writes `tokenizer.json`.

python -m pairmill_bench.parity_call FOLDER VOCAB_SIZE LANGUAGE...
"""

import json
import sys
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

from .patterns import REGEXES


def texts_of(file: Path) -> list[str]:
    return [json.loads(line)["text"] for line in file.read_bytes().splitlines()]


def train(folder: Path, vocab_size: int, languages: list[str]) -> None:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(REGEXES["o200k"]), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.ParityBpeTrainer(
        num_merges=vocab_size - len(alphabet), initial_alphabet=alphabet, show_progress=False
    )
    trainer.train_from_iterator(
        tokenizer,
        train_iterators=[texts_of(folder / f"train/{name}.jsonl") for name in languages],
        dev_iterators=[texts_of(folder / f"dev/{name}.jsonl") for name in languages],
    )
    tokenizer.save("tokenizer.json", pretty=False)


if __name__ == "__main__":
    train(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
