"""Training options, said once for the command line, the library and the oracle."""

import re
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """Spelled as `train` of @pairmill/core takes them."""

    vocabSize: int
    pattern: str
    regex: str
    normalize: Literal["nfc", "nfkc"]
    specials: list[str]
    alphabet: Literal["bytes", "chars"]
    minFrequency: int
    minCharCount: int
    maxTokenBytes: int
    maxWordBytes: int


def flags(options: Options) -> list[str]:
    def flag(name: str) -> str:
        return "--" + re.sub("([A-Z])", r"-\1", name).lower()

    single = [f"{flag(name)}={value}" for name, value in options.items() if name != "specials"]
    return single + [f"--special={token}" for token in options.get("specials", [])]
