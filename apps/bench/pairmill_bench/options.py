"""Training options, said once for the command line, the library and the oracle."""

import re
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """Spelled as `train` of @pairmill/core takes them."""

    vocabSize: int
    pattern: str
    regex: str | list[str]
    digits: int
    normalize: Literal["nfc", "nfkc"]
    specials: list[str]
    alphabet: Literal["bytes", "chars"]
    minFrequency: int
    minCharCount: int
    maxTokenBytes: int
    maxWordBytes: int
    sentencepiece: bool
    added: list[str]
    characterCoverage: float
    maxTokenChars: int
    splitDigits: bool
    splitScripts: bool
    prefixSpace: bool
    byteFallback: bool


ON_BY_DEFAULT = {"splitDigits", "splitScripts", "prefixSpace", "byteFallback"}


def flags(options: Options) -> list[str]:
    def words(name: str, value: object) -> list[str]:
        flag = "--special" if name == "specials" else "--" + re.sub("([A-Z])", r"-\1", name).lower()
        if isinstance(value, bool):
            is_on = name in ON_BY_DEFAULT
            return [] if value == is_on else [flag.replace("--", "--no-") if is_on else flag]
        return [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]

    return [word for name, value in options.items() for word in words(name, value)]
