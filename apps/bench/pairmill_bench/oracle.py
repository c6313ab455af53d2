"""Hugging Face `tokenizers`, set up to train what Pairmill should.

Pairmill differs on purpose in special tokens, rare characters and over-long words, so the oracle
is given text that is already cut there.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from .options import Options
from .patterns import DEEPSEEK3, REGEXES

UNKNOWN = "<unk>"
NORMALIZERS = {"nfc": normalizers.NFC, "nfkc": normalizers.NFKC}


def train(documents: Sequence[str], options: Options) -> Tokenizer:
    texts = cut_at_specials(documents, specials(options))
    tokenizer = untrained(options)
    if "maxWordBytes" in options or "minCharCount" in options:
        # The words are final, so they must not be split again while it trains.
        whole = tokenizer.pre_tokenizer
        words = cut_words(texts, tokenizer, options)
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(to_symbols(options))
        tokenizer.train_from_iterator(words, trainer(options))
        tokenizer.pre_tokenizer = whole
    else:
        tokenizer.train_from_iterator(texts, trainer(options))
    return tokenizer


def model_of(tokenizer: Tokenizer) -> dict[str, Any]:
    model: dict[str, Any] = json.loads(tokenizer.to_str())["model"]
    return model


def untrained(options: Options) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE(unk_token=UNKNOWN if is_chars(options) else None))
    if "normalize" in options:
        tokenizer.normalizer = NORMALIZERS[options["normalize"]]()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([splitter(options), *to_symbols(options)])
    tokenizer.decoder = decoders.Fuse() if is_chars(options) else decoders.ByteLevel()
    return tokenizer


def trainer(options: Options) -> trainers.BpeTrainer:
    longest = options.get("maxTokenBytes")
    return trainers.BpeTrainer(
        vocab_size=options["vocabSize"],
        min_frequency=options.get("minFrequency", 2),
        special_tokens=specials(options),
        initial_alphabet=[] if is_chars(options) else pre_tokenizers.ByteLevel.alphabet(),
        # Its limit is exclusive, and in symbols: bytes only under the bytes alphabet.
        max_token_length=None if longest is None else longest + 1,
        show_progress=False,
    )


def is_chars(options: Options) -> bool:
    return options.get("alphabet") == "chars"


def specials(options: Options) -> list[str]:
    return options.get("specials", []) + ([UNKNOWN] if is_chars(options) else [])


def splitter(options: Options) -> pre_tokenizers.PreTokenizer:
    pattern = options.get("pattern", "o200k")
    if pattern == "whitespace":
        return pre_tokenizers.WhitespaceSplit()
    given = options.get("regex") or (DEEPSEEK3 if pattern == "deepseek3" else REGEXES[pattern])
    regexes = [given] if isinstance(given, str) else given
    if "digits" in options:
        digits = rf"\p{{N}}{{1,{options['digits']}}}"
        regexes = [re.sub(r"\\p\{N\}(\{1,3\}|(?=\|))", lambda _: digits, one) for one in regexes]
    splits = [pre_tokenizers.Split(Regex(regex), "isolated") for regex in regexes]
    return splits[0] if len(splits) == 1 else pre_tokenizers.Sequence(splits)


def to_symbols(options: Options) -> list[pre_tokenizers.PreTokenizer]:
    if is_chars(options):
        return []
    return [pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)]


def cut_at_specials(documents: Sequence[str], tokens: list[str]) -> list[str]:
    if not tokens:
        return list(documents)
    longest_first = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    return [text for document in documents for text in re.split(longest_first, document)]


def cut_words(texts: list[str], tokenizer: Tokenizer, options: Options) -> list[str]:
    if tokenizer.normalizer:
        texts = [tokenizer.normalizer.normalize_str(text) for text in texts]
    split = splitter(options).pre_tokenize_str
    limit = options.get("maxWordBytes", 65536)
    words = [piece for text in texts for word, _ in split(text) for piece in pieces(word, limit)]
    counts = Counter("".join(words))
    rare = "".join(char for char, count in counts.items() if count < options.get("minCharCount", 1))
    if not rare:
        return words
    at_rare = re.compile(f"[{re.escape(rare)}]")
    return [piece for word in words for piece in at_rare.split(word)]


def pieces(word: str, limit_bytes: int) -> Iterator[str]:
    while word:
        piece = word.encode()[:limit_bytes].decode("utf-8", "ignore")
        yield piece
        word = word[len(piece) :]
