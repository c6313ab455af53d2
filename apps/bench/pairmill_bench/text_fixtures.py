"""Writes down how Hugging Face splits and normalizes text, for `npm test` to check without Python.

apps/bench/python -m pairmill_bench.text_fixtures
"""

import hashlib
import json
import random
import unicodedata
from collections.abc import Iterable

from tokenizers import Regex, normalizers, pre_tokenizers

from .places import REPOSITORY

FIXTURE = REPOSITORY / "packages/core/test/fixtures/text-rules.json"

SUFFIX = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
PREFIX = r"[^\r\n\p{L}\p{N}]?"
UPPER = r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}"
LOWER = r"\p{Ll}\p{Lm}\p{Lo}\p{M}"
NOT_HAN = r"&&[^\p{Han}]"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"

REGEXES = [
    # tiktoken's spellings of gpt2 and cl100k
    r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s",
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
    r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s",
    # DeepSeek
    r"[一-龥぀-ゟ゠-ヿ]+",
    r"""[!"#$%&'()*+,\-./:;<=>?@\[\\\]^_`{|}~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+"""
    rf"| ?[\p{{P}}\p{{S}}]+[\r\n]*|{SPACES}",
    # Kimi
    rf"[\p{{Han}}]+|{PREFIX}[{UPPER}{NOT_HAN}]*[{LOWER}{NOT_HAN}]+{SUFFIX}?"
    rf"|{PREFIX}[{UPPER}{NOT_HAN}]+[{LOWER}{NOT_HAN}]*{SUFFIX}?"
    rf"|\p{{N}}{{1,3}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{SPACES}",
    # Mistral's Tekken
    rf"{PREFIX}[{UPPER}]*[{LOWER}]+|{PREFIX}[{UPPER}]+[{LOWER}]*"
    rf"|\p{{N}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{SPACES}",
    # Qwen3.5
    rf"{SUFFIX}|{PREFIX}[\p{{L}}\p{{M}}]+|\p{{N}}| ?[^\s\p{{L}}\p{{M}}\p{{N}}]+[\r\n]*|{SPACES}",
    # BLOOM
    r" ?[^(\s|[.,!?…。，、।۔،])]+",
    # One construct each
    *r"""
    \w+|[^\w\s]+  [\w]+  \b  \B.  ^  $  \A.|.\z  \Z  \n^  ^\S+  .{2}  (?m:.{2})  \R  \N\O  \h+  s*
    \d{1,3}(?=(?:\d{3})*\b)  (?<=\p{Ll})(?=\p{Lu})  (?<!\s|'+)\S  \S+?e  \d{,2}  \d{3,1}\d
    (?>\w+)s|\w  \w*+s|\W  (?<name>\d)(\d)  (?i)k|é|σ  (?i)[a-z]+  (?i)[^a-z]+  (?i)\p{Lu}+
    '(?i)s|t  (?i:t(?-i)h)  [^[^a-z]&&\p{L}]+  \P{^L}+  \x73\u0074|\xc3\xa9|\x{4e2d}  \p{Punct}+
    [[:punct:]]+  \pL  s(?#comment)t
    """.split(),
]

# Each of these is tried on every code point.
SETS = r"\s \w [\w] \p{L} \p{N} \p{P} \p{Han} (?i:[^\p{Ll}])".split()

PIECES = [
    *"stkKſ\u212aéÉßσςǅ中あ한ก𐐀²٣_!.,/|()$€。…😀\u0301\u093e\0\x1c\ufeff\u200d\u1c89\U000323b0",
    *" \t\n\r\x0b\x85\xa0\u2028\u3000",
    *["  ", "\r\n", "\n\n", " the", "The", "HTTPs", "pL", "st", "12", "1234567", "!\n/"],
    *["'s", "'S", "'ſ", "'T", "'re", "'LL", "'"],
]

EVERY_CHAR = [chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000]


def word_lengths(regex: str, text: str) -> str:
    """The length of each word, in code points."""
    words = pre_tokenizers.Split(Regex(regex), "isolated").pre_tokenize_str(text)
    return " ".join(str(len(word)) for word, _ in words)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def combining_sequences(rng: random.Random) -> Iterable[str]:
    old = unicodedata.ucd_3_2_0
    marks = [char for char in EVERY_CHAR[:0x3100] if old.combining(char)]
    composites = [char for char in EVERY_CHAR[:0x3100] if old.decomposition(char)]
    awkward = "aeoAω=\u1100\u1161\u11a8가\u09c7\u09be\u0301\u0323\u0308\u0345ｶﾞ\u1df6\u32ff\ufeff"
    for _ in range(150):
        pools = rng.choices([marks, composites, list(awkward)], [2, 1, 4], k=rng.randint(2, 7))
        yield "".join(rng.choice(pool) for pool in pools)


def main() -> None:
    rng = random.Random(1)
    texts = ["".join(rng.choices(PIECES, k=rng.randint(1, 30))) for _ in range(16)]
    texts += ["".join(PIECES), "it's 1234567 \n", "a\n\nb\n"]
    sequences = list(combining_sequences(rng))
    everything = "".join(EVERY_CHAR)
    # After a letter, and between marks that it may compose with, block or swap with.
    framed = "".join(f"a{char}\u0323\u0301{char}" for char in EVERY_CHAR[:0x30000])
    fixture = {
        "texts": texts,
        "wordLengths": {
            regex: ",".join(word_lengths(regex, text) for text in texts) for regex in REGEXES
        },
        "setDigests": {name: digest(word_lengths(f"{name}+", everything)) for name in SETS},
        "sequences": " ".join(sequences),
        "forms": {
            name: {
                "sequences": form.normalize_str(" ".join(sequences)),
                "everyCharDigest": digest(form.normalize_str(everything)),
                "framedDigest": digest(form.normalize_str(framed)),
            }
            for name, form in {"nfc": normalizers.NFC(), "nfkc": normalizers.NFKC()}.items()
        },
    }
    FIXTURE.write_text(json.dumps(fixture, indent=1) + "\n")


if __name__ == "__main__":
    main()
