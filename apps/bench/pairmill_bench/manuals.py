"""LibreOffice's help, which has the same pages in many languages, divided by page."""

import hashlib
from typing import Literal

from .corpora import package_files, prose_of
from .places import CORPORA

Pages = dict[str, str]
Split = Literal["train", "dev", "test"]


def help_pages(language: str) -> Pages:
    """The text of each page, by a path that is the same in every language."""
    cache = CORPORA / "debs"
    cache.mkdir(parents=True, exist_ok=True)
    return {
        name.partition("/text/")[2]: b"".join(prose_of(name, file)).decode()
        for name, file in package_files(f"libreoffice-help-{language}", cache)
        if "/text/" in name and name.endswith(".html")
    }


def draw(key: str) -> float:
    """A number from 0 up to 1 that follows from the key alone."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:6]) / 2**48


def split_of(page: str) -> Split:
    """5% of the pages are for tuning, and 10% only for the final measurement."""
    return "dev" if draw(page) < 0.05 else "test" if draw(page) < 0.15 else "train"


def texts_in(pages: Pages, split: Split) -> list[str]:
    return [text for page, text in sorted(pages.items()) if split_of(page) == split]
