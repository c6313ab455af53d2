"""apps/examples/python, with the built command on the path."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas
import pytest
from datasets import Dataset
from pairmill_train import Event, PairmillError, train

from pairmill_bench.places import CLI
from pairmill_bench.samples import declaration

LINES = declaration("rus").splitlines(keepends=True)
FLAGS = ["--vocab-size=500", "--eos-token=</s>", "--no-checkpoint"]


@pytest.fixture(autouse=True)
def command_on_path(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "pairmill").symlink_to(CLI)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)


def test_a_stream_a_column_and_a_folder_give_one_tokenizer() -> None:
    Path("corpus").mkdir()
    Path("corpus/a.txt").write_text("".join(LINES), encoding="utf-8")
    events: list[Event] = []
    expected = train("corpus", "a", [*FLAGS, "--documents=lines"], events.append)
    assert (len(expected), expected.eos_token) == (500, "</s>")
    assert {"progress", "finished"} <= {event["type"] for event in events}
    stream = Dataset.from_dict({"body": LINES}).to_iterable_dataset()
    for texts in ((row["body"] for row in stream), pandas.DataFrame({"body": LINES})["body"]):
        assert train(texts, "b", FLAGS).get_vocab() == expected.get_vocab()


def test_the_commands_error_is_raised_while_texts_still_come() -> None:
    with pytest.raises(PairmillError, match="--vocab-size") as raised:
        train(iter(lambda: "endless", None), "out", ["--vocab-size=3"])
    assert raised.value.code == "INVALID_OPTION"


def test_texts_that_fail_train_nothing() -> None:
    def texts() -> Iterator[str]:
        yield from LINES * 50
        raise ConnectionError

    with pytest.raises(ConnectionError):
        train(texts(), "out", FLAGS)
    with pytest.raises(TypeError, match="text 1 is a float"):
        train(pandas.Series(["a", float("nan")]), "out", FLAGS)
    assert not Path("out/tokenizer.json").exists()
