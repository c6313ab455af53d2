"""The benchmark's corpora, built from Debian's packages: real text that anyone can rebuild.

prose  dictionaries, manuals and sayings in about 40 languages
code   the C sources of Linux, then Go's and Rust's standard libraries
cjk    manuals and sayings in Chinese and Japanese, whose words are whole clauses
other  the manuals of other programs, and Boost's C++, on which nothing was tuned

All are valid UTF-8. The bytes follow Debian's point releases, so compare figures only within
one build. The text keeps its packages' licences: never commit it.
"""

import gzip
import html
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from .places import CORPORA
from .process import BenchError
from .race import say

HELP = (
    "ca cs da de dz el en-us es et eu fi fr gl hi hu id it ja km ko nl om pl pt pt-br "
    "ru sk sl sv tr vi zh-cn zh-tw"
).split()
FREEDICT = (
    "deu-eng jpn-eng hun-eng epo-eng eng-fin deu-fra pol-eng eng-tur eng-bul deu-rus eng-ara"
).split()
FORTUNES = "zh ru de es it pl cs bg br".split()
PROSE = (
    ["dict-gcide", "dict-wn", "dict-foldoc", "debian-handbook", "python3.11-doc", "fortunes"]
    + [f"fortunes-{language}" for language in FORTUNES]
    + [f"libreoffice-help-{language}" for language in HELP]
    + [f"dict-freedict-{pair}" for pair in FREEDICT]
)
CODE = ["linux-source-6.1", "golang-1.19-src", "rust-src"]
CJK = (
    "manpages-ja manpages-ja-dev manpages-zh fortunes-zh scilab-doc-ja aptitude-doc-ja "
    "debian-policy-ja developers-reference-ja kicad-doc-ja kicad-doc-zh debian-handbook"
).split() + [
    f"{manual}-{language}"
    for manual in ("libreoffice-help", "debian-reference", "maint-guide")
    for language in ("ja", "zh-cn", "zh-tw")
] + [
    f"{manual}-{language}"
    for manual in ("gimp-help", "debian-faq", "debian-edu-doc")
    for language in ("ja", "zh-cn")
]  # fmt: skip

OTHER = "libboost1.74-dev postgresql-doc-15 erlang-doc git-doc sqlite3-doc openjdk-17-doc".split()

NEEDS = "use Debian 12 after `apt-get update`, or pass files of your own to --corpora"

MARKUP = re.compile(r"<(script|style|header|aside|footer)\b.*?</\1>|<[^>]*>", re.S)
HAN_OR_KANA = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
BLANK_RUNS = re.compile(r"\n\s*\n\s*")


def package_files(package: str, cache: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if not any(cache.glob(f"{package}_*.deb")):
        download = ["apt-get", "download", "-qq", package]
        apt = subprocess.run(download, cwd=cache, capture_output=True, text=True)
        if apt.returncode:
            raise BenchError(f"could not download {package}\n{apt.stderr}hint: {NEEDS}")
    deb = sorted(cache.glob(f"{package}_*.deb"))[-1]
    with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", deb], stdout=subprocess.PIPE) as unpack:
        assert unpack.stdout
        yield from archive_files(unpack.stdout, "r|")
        unpack.stdout.read()  # The padding after the last file, which dpkg-deb waits to write.
    if unpack.returncode:
        raise BenchError(f"could not unpack {deb}\nhint: delete it and run again")


def archive_files(
    stream: IO[bytes], mode: Literal["r|", "r|xz"]
) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, file


def prose_of(name: str, file: IO[bytes]) -> Iterator[bytes]:
    if name.endswith(".dict.dz"):
        yield gzip.decompress(file.read())
    elif name.endswith(".rst.txt") or ("/games/fortunes/" in name and not name.endswith(".dat")):
        yield file.read()
    elif name.endswith(".html") and "python3" not in name:
        text = html.unescape(MARKUP.sub("", file.read().decode("utf-8", "ignore")))
        yield (BLANK_RUNS.sub("\n\n", text).strip() + "\n\n").encode()


def code_of(name: str, file: IO[bytes]) -> Iterator[bytes]:
    if name.endswith("linux-source-6.1.tar.xz"):
        for inner_name, inner in archive_files(file, "r|xz"):
            # The generated register tables would be a third of the corpus.
            if "/asic_reg/" not in inner_name:
                yield from code_of(inner_name, inner)
    elif name.endswith((".c", ".h", ".go", ".rs")):
        yield file.read()


def cjk_of(name: str, file: IO[bytes]) -> Iterator[bytes]:
    is_manual_page = "/man/" in name and name.endswith(".gz")
    for document in [gzip.decompress(file.read())] if is_manual_page else prose_of(name, file):
        # Much of a translated manual is still in English.
        lines = document.decode("utf-8", "ignore").splitlines(keepends=True)
        yield "".join(line for line in lines if HAN_OR_KANA.search(line)).encode()


def other_of(name: str, file: IO[bytes]) -> Iterator[bytes]:
    yield from [file.read()] if name.endswith(".hpp") else prose_of(name, file)


RECIPES = {
    "prose": (PROSE, prose_of),
    "code": (CODE, code_of),
    "cjk": (CJK, cjk_of),
    "other": (OTHER, other_of),
}


def corpus(name: str) -> Path:
    """The corpus of that name, built on first use. Any other name is the path of a text file."""
    if name in RECIPES:
        target = CORPORA / f"{name}.txt"
        if not target.exists():
            build(name, target)
        return target
    if not Path(name).is_file():
        raise BenchError(f"no corpus {name}\nhint: name {', '.join(RECIPES)} or a text file")
    return Path(name).resolve()


def build(name: str, target: Path) -> None:
    if not shutil.which("apt-get"):
        raise BenchError(f"cannot build {target.name} without apt-get\nhint: {NEEDS}")
    packages, documents = RECIPES[name]
    cache = target.parent / "debs"
    cache.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with partial.open("wb") as out:
        for package in packages:
            say(f"Building {target.name}: {package}")
            for file_name, file in package_files(package, cache):
                for document in documents(file_name, file):
                    out.write(document.decode("utf-8", "ignore").encode())
    partial.rename(target)


def excerpt(file: Path, size_bytes: int, pieces: int = 64) -> bytes:
    """About `size_bytes` from evenly spaced places in a file, in whole lines where they fit.

    A smaller file is given whole.
    """
    file_bytes = file.stat().st_size
    if file_bytes <= size_bytes:
        return file.read_bytes()
    text = bytearray()
    with file.open("rb") as stream:
        for index in range(pieces):
            stream.seek(index * file_bytes // pieces)
            piece = stream.read(size_bytes // pieces)
            whole_lines = piece[piece.find(b"\n") + 1 : piece.rfind(b"\n") + 1]
            text += whole_lines or piece.decode("utf-8", "ignore").encode() + b"\n"
    return bytes(text)
