"""What `pairmill audit` should find, counted with `tokenizers` alone."""

import json
from collections import Counter
from pathlib import Path

from tokenizers import Tokenizer

KINDS = ("unreachable", "unused", "rare", "fewDocuments", "partialCharacters")
MIN_USES, MIN_DOCUMENTS = 10, 2
PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
OTHERS = [byte for byte in range(256) if byte not in PRINTABLE]
BYTES = {chr(byte): byte for byte in PRINTABLE} | {chr(256 + i): b for i, b in enumerate(OTHERS)}


def is_partial(token: str) -> bool:
    spelled = bytes(BYTES[char] for char in token)
    return spelled.decode(errors="ignore").encode() != spelled


def audit_lists(file: Path, documents: list[str]) -> dict[str, list[int]]:
    """As under `--allow-special`, for a byte-level tokenizer or one with byte fallback."""
    tokenizer = Tokenizer.from_file(str(file))
    falls_back = json.loads(file.read_bytes())["model"].get("byte_fallback", False)
    uses: Counter[int] = Counter()
    seen_in: Counter[int] = Counter()
    for encoding in tokenizer.encode_batch_fast(documents, add_special_tokens=False):
        uses.update(encoding.ids)
        seen_in.update(set(encoding.ids))
    added = tokenizer.get_added_tokens_decoder()
    byte_tokens = {f"<0x{byte:02X}>" for byte in range(256)} if falls_back else set()
    tokens = sorted(
        (id, token)
        for token, id in tokenizer.get_vocab().items()
        if id not in added and len(token) > 1 and token not in byte_tokens
    )
    model = tokenizer.model
    return {
        "unreachable": [
            id for id, token in tokens if [t.id for t in model.tokenize(token)] != [id]
        ],
        "unused": [id for id, _ in tokens if uses[id] == 0],
        "rare": [id for id, _ in tokens if 0 < uses[id] < MIN_USES],
        "fewDocuments": [id for id, _ in tokens if 0 < seen_in[id] < MIN_DOCUMENTS],
        "partialCharacters": [id for id, token in tokens if not falls_back and is_partial(token)],
    }
