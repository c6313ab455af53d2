"""Text to encode, as documents."""

import json
from pathlib import Path

from .corpora import corpus, excerpt

DOCUMENT_CHARS = 20_000


def documents_of(file: Path, size_bytes: int) -> list[str]:
    """About `size_bytes` from all over a corpus, or the whole of a smaller one."""
    text = excerpt(file, size_bytes).decode(errors="ignore")
    return [text[at : at + DOCUMENT_CHARS] for at in range(0, len(text), DOCUMENT_CHARS)]


def documents_from(corpora: list[str], size_bytes: int) -> tuple[list[str], int]:
    """About `size_bytes` in equal shares from several corpora, and their exact size."""
    share = size_bytes // len(corpora)
    documents = [text for name in corpora for text in documents_of(corpus(name), share)]
    return documents, sum(len(text.encode()) for text in documents)


def write_jsonl(documents: list[str], file: Path) -> Path:
    lines = (json.dumps({"text": text}) + "\n" for text in documents)
    file.write_text("".join(lines), encoding="ascii")
    return file
