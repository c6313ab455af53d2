"""A corpus in which no word comes twice."""

from pathlib import Path

import numpy as np

WORDS_AT_ONCE = 1_000_000
# Enough letters to spell a different number for every word, and some more that are random.
NUMBER_LETTERS = 6
MAX_LETTERS = 10
# Shares no factor with 26, so multiplying by it shuffles the numbers below 26 ** NUMBER_LETTERS.
SHUFFLE = 190_921_993


def write_distinct_words(file: Path, words: int) -> None:
    """Seeded words of 6 to 10 letters, each after a space, no two alike."""
    seeded = np.random.default_rng(0)
    with file.open("wb") as out:
        for start in range(0, words, WORDS_AT_ONCE):
            numbers = np.arange(start, min(words, start + WORDS_AT_ONCE), dtype=np.int64)
            numbers = (numbers * SHUFFLE % 26**NUMBER_LETTERS).astype(np.uint32)
            rows = seeded.integers(26, size=(len(numbers), 1 + MAX_LETTERS), dtype=np.uint8)
            for place in range(NUMBER_LETTERS):
                numbers, rows[:, 1 + place] = np.divmod(numbers, 26)
            rows += ord("a")
            rows[:, 0] = ord(" ")
            letters = seeded.integers(NUMBER_LETTERS, MAX_LETTERS + 1, size=(len(rows), 1))
            out.write(rows[np.arange(1 + MAX_LETTERS) <= letters].tobytes())
