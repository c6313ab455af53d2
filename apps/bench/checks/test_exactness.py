"""The command line against Hugging Face: the same tokenizer, and files that it can load."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from pairmill_bench import oracle, training_fixtures
from pairmill_bench.options import Options, flags
from pairmill_bench.patterns import REGEXES
from pairmill_bench.process import Argument, pairmill
from pairmill_bench.samples import awkward_text, declaration, declarations

PATTERNS = [*REGEXES, "deepseek3", "whitespace"]
# The second begins with the first, and the third overlaps the end of both.
SPECIALS = ["<|end|>", "<|end|>\n", "|>the", "[SEP]"]

CASES: dict[str, Options] = {
    **{f"{name}-bytes": {"pattern": name} for name in PATTERNS},
    **{f"{name}-chars": {"pattern": name, "alphabet": "chars"} for name in PATTERNS},
    "regex-with-gaps": {"regex": r"(?i:'s|'ll)| ?[\p{L}\p{M}]+|\d{1,2}|\s+(?!\S)"},
    "regexes-nfc": {"regex": [r"\d{1,2}", r" ?\p{L}++|\s+(?!\S)", r"\b|^\s"], "normalize": "nfc"},
    "two-digits": {"digits": 2},
    "deepseek3-one-digit": {"pattern": "deepseek3", "digits": 1},
    "nfc": {"normalize": "nfc"},
    "nfkc-chars": {"normalize": "nfkc", "alphabet": "chars", "pattern": "cl100k"},
    "specials-nfkc": {"specials": SPECIALS, "normalize": "nfkc"},
    "specials-chars": {"specials": SPECIALS, "alphabet": "chars", "pattern": "gpt2"},
    "min-frequency": {"minFrequency": 25},
    "every-pair": {"minFrequency": 1, "vocabSize": 100_000},
    "max-token-bytes": {"maxTokenBytes": 5},
    "max-word-bytes": {"maxWordBytes": 16},
    "min-char-count": {"alphabet": "chars", "minCharCount": 4},
}


@dataclass(frozen=True)
class Trained:
    folder: Path
    expected: Tokenizer
    sample: str
    """Text that training did not see, with characters that it did not see."""


def cli(*arguments: Argument, folder: Path, stdin: str = "") -> str:
    # Bytes, since text mode would translate line ends.
    ran = subprocess.run(
        pairmill(*arguments), cwd=folder, input=stdin.encode(), capture_output=True, timeout=60
    )
    assert ran.returncode == 0, ran.stderr.decode()
    return ran.stdout.decode()


def train(documents: list[str], arguments: list[str], folder: Path) -> Path:
    files = [folder / f"{index}.txt" for index in range(len(documents))]
    for file, document in zip(files, documents, strict=True):
        file.write_bytes(document.encode())
    cli("train", *files, *arguments, "-o", "out", folder=folder)
    return folder / "out"


def assert_same_model(folder: Path, expected: Tokenizer) -> None:
    ours = json.loads((folder / "tokenizer.json").read_bytes())["model"]
    theirs = oracle.model_of(expected)
    assert len(theirs["merges"]) > 100
    assert ours["merges"] == theirs["merges"]
    assert ours["vocab"] == theirs["vocab"]


@pytest.fixture(scope="module", params=CASES)
def trained(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Trained:
    options: Options = {"vocabSize": 6000, **CASES[request.param]}
    specials = tuple(oracle.specials(options))
    documents = [*declarations(), awkward_text(seed=1, fragments=20_000, extra=specials)]
    folder = train(documents, flags(options), tmp_path_factory.mktemp(request.param))
    sample = "wait , what ? year 73519 " + declaration("kat")[:300] + declaration("spa")[:2000]
    sample += awkward_text(seed=2, fragments=3000, extra=specials)
    return Trained(folder, oracle.train(documents, options), sample)


def test_vocabulary_and_merges_are_those_of_tokenizers(trained: Trained) -> None:
    assert_same_model(trained.folder, trained.expected)


def test_every_loader_gives_the_same_ids_and_text(trained: Trained) -> None:
    folder, sample = trained.folder, trained.sample
    ids = trained.expected.encode(sample).ids
    text = trained.expected.decode(ids, skip_special_tokens=False)

    printed = cli("encode", folder, "--allow-special", folder=folder, stdin=sample)
    assert [int(number) for number in printed.split()] == ids
    assert cli("decode", folder, folder=folder, stdin=printed) == text

    loaded = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert loaded.encode(sample).ids == ids
    assert loaded.decode(ids, skip_special_tokens=False) == text

    auto = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    assert auto.encode(sample) == ids
    assert auto.decode(ids) == text


def test_line_documents_are_how_tokenizers_reads_a_file(tmp_path: Path) -> None:
    options: Options = {"vocabSize": 6000, "pattern": "gpt2"}
    text = "".join(declarations()) + awkward_text(seed=3, fragments=20_000)
    folder = train([text], [*flags(options), "--documents=lines"], tmp_path)
    expected = oracle.untrained(options)
    expected.train([str(tmp_path / "0.txt")], oracle.trainer(options))
    assert_same_model(folder, expected)


def test_auto_tokenizer_knows_the_roles(tmp_path: Path) -> None:
    roles = ["--pad-token=[PAD]", "--eos-token=</s>", "--bos-token=<s>", "--special=<|user|>"]
    folder = train([declaration("eng")], [*roles, "--vocab-size=400"], tmp_path)
    auto = AutoTokenizer.from_pretrained(folder, local_files_only=True)
    assert (auto.bos_token_id, auto.eos_token_id, auto.pad_token_id) == (1, 2, 3)
    assert len(auto) == 400
    assert auto(["a", "<|user|>a"], padding=True)["input_ids"] == [[68, 3], [0, 68]]


@pytest.mark.parametrize("name", training_fixtures.CASES)
def test_the_fixtures_of_npm_test_are_what_tokenizers_gives(name: str) -> None:
    kept = (training_fixtures.FOLDER / f"{name}.json").read_bytes().decode()
    assert kept == training_fixtures.fixture(training_fixtures.CASES[name])
