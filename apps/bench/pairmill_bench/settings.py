"""The options that every suite is given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    runs: int
    threads: int
    timeout_seconds: float
    corpora: list[str]
    """Names or paths, for `corpora.corpus`."""
    peers: list[str]
    vocab_sizes: list[int]
    dna_megabytes: int
    scales: list[float]
    """Fractions of each corpus, for a suite that shows how costs grow."""
    kills: int = 1000
    earlier: Path | None = None
    """A bundled checkout of an earlier version, for the formats suite to run too."""
