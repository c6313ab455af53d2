"""What a trainer learned, whichever trainer it was."""

import json
from dataclasses import dataclass
from pathlib import Path

import tiktoken

from .patterns import GPT2

VISIBLE_BYTES = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
HIDDEN_BYTES = sorted(set(range(256)) - set(VISIBLE_BYTES))
# GPT-2 writes a visible byte as its Latin-1 character, and the others from U+0100 on.
STAND_INS_TO_LATIN_1 = {0x100 + index: byte for index, byte in enumerate(HIDDEN_BYTES)}


@dataclass(frozen=True)
class Learned:
    tokens: list[bytes]
    """One for each merge, in order. Empty for sentencepiece, whose tokens are not of bytes."""
    merges: list[tuple[str, str]]
    """Empty for a trainer that writes no tokenizer.json."""


def read_learned(folder: Path, vocab_size: int) -> Learned:
    """The merges that fit beside all 256 bytes.

    gigabpe gives no id to a byte that it never saw, and so has room for a few more.
    """
    if (folder / "pieces.model").exists():
        return Learned([], [])
    if (hex_file := folder / "tokens.hex").exists():
        return Learned([bytes.fromhex(line) for line in hex_file.read_text().split()], [])
    model = json.loads((folder / "tokenizer.json").read_bytes())["model"]
    pairs = (merge.split(" ") if isinstance(merge, str) else merge for merge in model["merges"])
    merges = [(left, right) for left, right in pairs][: vocab_size - 256]
    tokens = ["".join(pair).translate(STAND_INS_TO_LATIN_1).encode("latin-1") for pair in merges]
    return Learned(tokens, merges)


def first_difference(ours: Learned, theirs: Learned) -> int | None:
    """The index of the first merge that differs, or that only one of them has."""
    mine, other = ours.merges, theirs.merges
    longest = max(len(mine), len(other))
    return next((at for at in range(longest) if mine[at : at + 1] != other[at : at + 1]), None)


def bytes_per_token(learned: Learned, sample: bytes) -> float:
    """Compression of the sample's lines, with one encoder for every trainer."""
    tokens = dict.fromkeys([*(bytes([byte]) for byte in range(256)), *learned.tokens])
    ranks = {token: rank for rank, token in enumerate(tokens)}
    encoder = tiktoken.Encoding("learned", pat_str=GPT2, mergeable_ranks=ranks, special_tokens={})
    lines = sample.splitlines(keepends=True)
    return len(sample) / sum(len(encoder.encode_ordinary(line.decode())) for line in lines)
