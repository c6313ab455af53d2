"""The other trainers. Each has its call in peer_calls.py."""

import functools
import subprocess
import sys
from dataclasses import dataclass
from importlib import invalidate_caches, metadata

from .race import say


@dataclass(frozen=True)
class Peer:
    package: str
    version: str
    differs: str | None = None
    """Why its merges are not Pairmill's. Without a reason, they have to be."""


PEERS = {
    "gigabpe": Peer("gigabpe", "0.1.0"),
    "gigatoken": Peer("gigatoken", "0.10.0", differs="drops line ends"),
    # Fewer documents make it faster, so it is also timed at its best, on a slightly other job.
    "gigatoken-paragraphs": Peer("gigatoken", "0.10.0", differs="cuts at blank lines only"),
    "ffbpe": Peer("ffbpe", "0.1.10", differs="only its tokens are read"),
    "sentencepiece": Peer("sentencepiece", "0.2.3", differs="other words, and characters"),
    "rustbpe": Peer("rustbpe", "0.1.0", differs="other ties"),
    "tokenizers": Peer("tokenizers", "0.23.3"),
}


@functools.cache
def install(package: str, version: str) -> bool:
    """Whether the package is there, if need be after installing it."""
    if any(found.version == version for found in metadata.distributions(name=package)):
        return True
    say(f"Installing {package} {version}")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    status = subprocess.call([*pip, f"{package}=={version}"], stdout=sys.stderr)
    invalidate_caches()
    return status == 0
