"""Records how `tokenizers` encodes and decodes under seeded random pipelines.

apps/bench/python -m pairmill_bench.pipeline_fixtures
"""

import json
import random
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from tokenizers import PreTokenizedString, Tokenizer
from tokenizers.decoders import DecodeStream

from .patterns import REGEXES
from .places import REPOSITORY
from .samples import FRAGMENTS

FILE = REPOSITORY / "packages/core/test/fixtures/loading/pipelines.jsonl"
KEPT = {"pipelines": 60, "texts": 3}

Json = dict[str, Any]
FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
BEHAVIORS = ["Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
STRINGS = [" ", " ", "▁", "a", "aa", "e", "..", "\n", "é", "Ġ", "$"]
PATTERNS = [r"\s+", r" {2,}", r"\p{N}{1,3}", r"[0-9][0-9]", r"\p{L}+", r"[aeiou]", r" ?[^\s.]+"]
COMMON = [" ", " ", " ", "  ", "the", "a", "e", "cat", "▁", "\n", "12", ".", "Σ", "⹃", "\U00011de1"]
ADDED = ["<s>", "</s>", "<s>a", "cat ", "ﬁ", "\n\n", "▁▁", "The", " the", "é!"]


def coin(rng: random.Random, chance: float = 0.5) -> bool:
    return rng.random() < chance


def pattern(rng: random.Random) -> Json:
    return {"String": rng.choice(STRINGS)} if coin(rng) else {"Regex": rng.choice(PATTERNS)}


def replace(rng: random.Random) -> Json:
    if coin(rng, 0.4):
        return {"pattern": {"String": " "}, "content": "▁"}
    return {"pattern": pattern(rng), "content": rng.choice(["", " ", "▁", "$&é"])}


def split(rng: random.Random) -> Json:
    published = [REGEXES[name] for name in ("o200k", "cl100k", "qwen2", "gpt2")]
    chosen = {"Regex": rng.choice([*published, "a*"])} if coin(rng, 0.25) else pattern(rng)
    return {"pattern": chosen, "behavior": rng.choice(BEHAVIORS), "invert": coin(rng, 0.25)}


def byte_level(rng: random.Random) -> Json:
    return {"add_prefix_space": coin(rng, 0.3), "trim_offsets": coin(rng), "use_regex": coin(rng)}


def metaspace(rng: random.Random) -> Json:
    scheme = rng.choice(["always", "first", "never"])
    return {"replacement": rng.choice("▁▁▁_"), "prepend_scheme": scheme, "split": coin(rng)}


Fields = dict[str, Callable[[random.Random], Json]]
NORMALIZERS: Fields = {
    **dict.fromkeys(["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents"], lambda _: {}),
    "Strip": lambda rng: {"strip_left": coin(rng), "strip_right": coin(rng)},
    "Prepend": lambda rng: {"prepend": rng.choice(["▁", "▁", " ", "ab"])},
    "Replace": replace,
}
PRE_TOKENIZERS: Fields = {
    "Split": split,
    "Digits": lambda rng: {"individual_digits": coin(rng)},
    "Punctuation": lambda rng: {"behavior": rng.choice(BEHAVIORS)},
    "Whitespace": lambda _: {},
    "WhitespaceSplit": lambda _: {},
    "CharDelimiterSplit": lambda rng: {"delimiter": rng.choice(" .a▁")},
    "Metaspace": metaspace,
}
DECODERS: Fields = {
    "ByteLevel": byte_level,
    "Fuse": lambda _: {},
    "ByteFallback": lambda _: {},
    "Replace": lambda rng: {"pattern": pattern(rng), "content": rng.choice(["", " ", "$&"])},
    "Strip": lambda rng: {"content": rng.choice(" ▁a"), "start": rng.randrange(3), "stop": 0},
    "Metaspace": metaspace,
    "BPEDecoder": lambda _: {"suffix": "</w>"},
}
LLAMA_NORMALIZERS: list[Json] = [
    {"type": "Prepend", "prepend": "▁"},
    {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
]
LLAMA_DECODERS: list[Json] = [
    {"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
    {"type": "ByteFallback"},
    {"type": "Fuse"},
    {"type": "Strip", "content": " ", "start": 1, "stop": 0},
]


def some(rng: random.Random, table: Fields, most: int) -> list[Json]:
    types = rng.choices(list(table), k=rng.randint(0, most))
    return [{"type": name, **table[name](rng)} for name in types]


def sequence(field: str, components: list[Json]) -> Json | None:
    if len(components) > 1:
        return {"type": "Sequence", field: components}
    return components[0] if components else None


def post_processor(rng: random.Random) -> Json | None:
    ends = {"cls": ["<s>", 1], "sep": ["</s>", 2]}
    text = {"Sequence": {"id": "A", "type_id": 0}}
    template = {
        "type": "TemplateProcessing",
        "single": rng.sample([text, {"SpecialToken": {"id": "s", "type_id": 0}}], 2),
        "pair": [text, {"Sequence": {"id": "B", "type_id": 1}}],
        "special_tokens": {"s": {"id": "s", "ids": [1, 2], "tokens": ["<s>", "</s>"]}},
    }
    trimming = {"type": "ByteLevel", **byte_level(rng)}
    roberta = {**trimming, **ends, "type": "RobertaProcessing"}
    bert = {"type": "BertProcessing", **ends}
    choices = [[], [], [trimming], [template], [trimming, template], [roberta], [bert]]
    return sequence("processors", rng.choice(choices))


def pipeline(rng: random.Random) -> tuple[Json, bool]:
    """The components, and whether the alphabet is bytes."""
    is_bytes = coin(rng)
    normalizers = some(rng, NORMALIZERS, 3)
    steps = some(rng, PRE_TOKENIZERS, 2)
    decoders = some(rng, DECODERS, 3)
    if is_bytes:
        steps.insert(rng.randint(0, len(steps)), {"type": "ByteLevel", **byte_level(rng)})
        if coin(rng, 0.1):
            steps.append({"type": "ByteLevel", **byte_level(rng)})
        decoders = [{"type": "ByteLevel", **byte_level(rng)}, *decoders[:1]]
    elif coin(rng, 0.3):
        normalizers = [*normalizers[:1], *LLAMA_NORMALIZERS[rng.randrange(2) :]]
        steps, decoders = [], LLAMA_DECODERS
    components = {
        "normalizer": sequence("normalizers", normalizers),
        "pre_tokenizer": sequence("pretokenizers", steps),
        "post_processor": post_processor(rng),
        "decoder": sequence("decoders", decoders),
    }
    return components, is_bytes


def model(rng: random.Random, words: list[str], is_bytes: bool) -> Json:
    """Merges of random neighbours in the words, over an alphabet that lacks a few symbols."""
    fallback = not is_bytes and coin(rng)
    prefix = "##" if not fallback and coin(rng, 0.2) else ""
    suffix = "</w>" if not fallback and coin(rng, 0.2) else ""
    spelled = [
        [prefix * (i > 0) + char + suffix * (i + 1 == len(word)) for i, char in enumerate(word)]
        for word in words
    ]
    symbols = sorted({symbol for word in spelled for symbol in word})
    tokens = ["<unk>", "<s>", "</s>", *(symbol for symbol in symbols if coin(rng, 0.85))]
    if fallback:
        tokens += [f"<0x{byte:02X}>" for byte in range(256 if coin(rng) else 0xE3)]
    merges: list[list[str]] = []
    for _ in range(40):
        word = rng.choice(spelled or [[]])
        at = rng.randrange(max(1, len(word) - 1))
        pair = word[at : at + 2]
        if len(pair) == 2 and all(part in tokens for part in pair):
            word[at : at + 2] = [pair[0] + pair[1][len(prefix) :]]
            merges += [pair] * (pair not in merges)
            tokens.append(word[at])
    whole = [word for word in words[:4] if word not in ADDED]
    return {
        "type": "BPE",
        "unk_token": "<unk>",
        "fuse_unk": coin(rng),
        "byte_fallback": fallback,
        "ignore_merges": coin(rng, 0.2),
        "continuing_subword_prefix": prefix or None,
        "end_of_word_suffix": suffix or None,
        "vocab": {token: id for id, token in enumerate(dict.fromkeys([*tokens, *whole]))},
        "merges": merges,
    }


def words_of(components: Json, texts: list[str]) -> list[str]:
    empty = {"type": "BPE", "vocab": {}, "merges": []}
    tokenizer = Tokenizer.from_str(json.dumps({**components, "model": empty}))
    words: list[str] = []
    for text in texts:
        # One object for both steps, since Metaspace asks where a word was before normalization.
        pieces = PreTokenizedString(text)
        if tokenizer.normalizer is not None:
            pieces.normalize(tokenizer.normalizer.normalize)
        if tokenizer.pre_tokenizer is not None:
            tokenizer.pre_tokenizer.pre_tokenize(pieces)
        words += [word for word, _, _ in pieces.get_splits() if word]
    return words


def added_tokens(rng: random.Random, components: Json) -> list[Json]:
    """`tokenizers` picks at random between tokens that are normalized alike, so none are."""
    normal = {**components, "pre_tokenizer": None}
    by_spelling = {"".join(words_of(normal, [text])): text for text in rng.sample(ADDED, 3)}
    return [
        {"id": 0, "content": content} | {flag: coin(rng, 0.3) for flag in FLAGS}
        for spelling, content in by_spelling.items()
        if len(spelling) > 1
    ]


def streamed(tokenizer: Tokenizer, ids: list[int]) -> list[str] | None:
    stream = DecodeStream(skip_special_tokens=False)
    try:
        return [stream.step(tokenizer, id) or "" for id in ids]
    except Exception:
        # It gives up when a token changes text that it has given out.
        return None


def utf16_offsets(text: str, offsets: list[tuple[int, int]]) -> list[int]:
    """Starts and ends by turns, as JavaScript counts them."""
    in_utf16 = [0, *accumulate(1 + (ord(char) > 0xFFFF) for char in text)]
    return [in_utf16[offset] for pair in offsets for offset in pair]


def record(tokenizer: Tokenizer, text: str) -> Json:
    tokenizer.encode_special_tokens = True
    plain = tokenizer.encode(text, add_special_tokens=False).ids
    tokenizer.encode_special_tokens = False
    encoding = tokenizer.encode(text)
    return {
        "text": text,
        "plain": plain,
        "ids": encoding.ids,
        "offsets": utf16_offsets(text, encoding.offsets),
        "decoded": tokenizer.decode(encoding.ids, skip_special_tokens=False),
        "skipped": tokenizer.decode(encoding.ids, skip_special_tokens=True),
        "streamed": streamed(tokenizer, encoding.ids),
    }


def case(seed: int, text_count: int) -> Json:
    rng = random.Random(seed)
    components, is_bytes = pipeline(rng)
    added = added_tokens(rng, components)
    parts = [*rng.sample(FRAGMENTS, 14), *COMMON, *(token["content"] for token in added)]
    texts = ["".join(rng.choices(parts, k=10)) for _ in range(text_count)]
    file = {
        **components,
        "added_tokens": added,
        "model": model(rng, words_of(components, texts), is_bytes),
    }
    tokenizer = Tokenizer.from_str(json.dumps(file))
    records = []
    for text in texts:
        try:
            records.append(record(tokenizer, text) | {"words": words_of(components, [text])})
        except BaseException as error:
            # It panics on a few texts, as when one added token has taken another's white space.
            if type(error).__name__ != "PanicException":
                raise
    return {"seed": seed, "file": file, "records": records}


def fixture(pipelines: int, texts: int, first_seed: int = 0) -> str:
    cases = (case(first_seed + i, texts) for i in range(pipelines))
    return "".join(
        f"{json.dumps(each, ensure_ascii=False, separators=(',', ':'))}\n" for each in cases
    )


if __name__ == "__main__":
    FILE.write_bytes(fixture(**KEPT).encode())
