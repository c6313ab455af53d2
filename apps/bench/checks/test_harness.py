"""The measuring instrument itself."""

import json
import sys
from pathlib import Path

import pytest

from pairmill_bench.__main__ import command_without_folders
from pairmill_bench.learned import Learned, bytes_per_token, first_difference
from pairmill_bench.process import Argument, BenchError, run
from pairmill_bench.race import Entrant, race, same_output
from pairmill_bench.samples import declarations


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def test_peak_memory_is_the_childs_own(tmp_path: Path) -> None:
    ballast = b"x" * 200_000_000
    idle = run(python("pass"), tmp_path, timeout_seconds=30)
    busy = run(python("b'x' * 100_000_000"), tmp_path, timeout_seconds=30)
    assert idle.peak_memory_bytes < 40e6 < 100e6 < busy.peak_memory_bytes < len(ballast)


def test_runs_alternate_and_each_starts_in_an_empty_folder() -> None:
    seen: list[tuple[str, int]] = []
    litter = python("import os; os.mkdir(str(os.getpid()))")
    race(
        [Entrant("a", litter), Entrant("slow", litter, once=True), Entrant("b", litter)],
        inputs=[],
        runs=2,
        timeout_seconds=30,
        check=lambda entrant, folder: seen.append((entrant.name, len(list(folder.iterdir())))),
    )
    assert seen == [("a", 1), ("slow", 1), ("b", 1), ("a", 1), ("b", 1)]


def test_an_output_that_differs_from_the_first_ends_the_benchmark() -> None:
    texts = {"first": "a", "same": "a", "other": "b"}
    entrants = [Entrant(name, ["sh", "-c", f"echo {text} >out"]) for name, text in texts.items()]
    check = same_output("out", Path("corpus"))
    with pytest.raises(BenchError, match="corpus, other: out differs from the first run's"):
        race(entrants, inputs=[], runs=1, timeout_seconds=30, check=check)


def test_a_peer_that_is_far_behind_runs_once(monkeypatch: pytest.MonkeyPatch) -> None:
    entrants = [Entrant("ours", ["true"]), Entrant("peer", ["true"], is_peer=True)]
    for far_behind, peer_runs in ((0, 1), (1e9, 2)):
        monkeypatch.setattr("pairmill_bench.race.FAR_BEHIND", far_behind)
        results = race(entrants, inputs=[], runs=2, timeout_seconds=30)
        assert [len(result.runs) for result in results.values()] == [2, peer_runs]


def test_a_peer_that_does_not_finish_is_listed() -> None:
    stuck = Entrant("stuck", ["sh", "-c", "sleep 600 & wait"], is_peer=True)
    result = race([stuck], inputs=[], runs=3, timeout_seconds=0.2)["stuck"]
    assert result.runs == []
    assert str(result.failure).startswith("did not finish")


def test_any_other_failure_ends_the_benchmark() -> None:
    broken = Entrant("ours", python("raise SystemExit('no such input')"))
    with pytest.raises(BenchError, match="ours: failed with exit code 1\nno such input"):
        race([broken], inputs=[], runs=1, timeout_seconds=30)


@pytest.mark.parametrize(
    ("ours", "theirs", "difference"),
    [("abc", "abc", None), ("abc", "ab", 2), ("abc", "acb", 1), ("ab", "abc", 2)],
)
def test_a_changed_or_missing_merge_is_a_difference(
    ours: str, theirs: str, difference: int | None
) -> None:
    left, right = (Learned([], [(char, char) for char in chars]) for chars in (ours, theirs))
    assert first_difference(left, right) == difference


def test_compression_is_bytes_over_tokens() -> None:
    # ab | " ab" c | \n
    assert bytes_per_token(Learned([b"ab", b" ab"], []), b"ab abc\n") == 7 / 4


def test_the_recorded_command_names_no_folder() -> None:
    command = command_without_folders(["train", "--corpora=/data/a.txt,prose", "--runs", "1"])
    assert command == "npm run bench -- train --corpora=a.txt,prose --runs 1"


def test_every_suite_runs_on_a_small_corpus(tmp_path: Path) -> None:
    corpus = tmp_path / "udhr.txt"
    corpus.write_bytes("".join(declarations()).encode())
    small: list[Argument] = [
        "--corpora",
        corpus,
        "--vocab-sizes=1000",
        "--runs=1",
        "--dna-megabytes=1",
    ]
    bench: list[Argument] = [sys.executable, "-m", "pairmill_bench", *small, "--results", tmp_path]
    for arguments in (["train", "--peers=tokenizers"], ["counting", "edges", "--peers=none"]):
        ran = run([*bench, *arguments], tmp_path, timeout_seconds=120)
        assert ran.failure is None, ran.stderr

    reports = {file.stem: file.read_text() for file in tmp_path.glob("*.json")}
    assert sorted(reports) == ["counting", "edges", "train"]
    assert not any(str(tmp_path) in report for report in reports.values())
    ours, theirs = json.loads(reports["train"])["tables"][0]["rows"]
    assert (ours["Result"], theirs["Result"]) == ("744 merges", "equal merges")
    assert ours["Bytes per token"] == theirs["Bytes per token"] > 1
