"""Trains with the `pairmill` command, and gives a `transformers` tokenizer. Copy it as it is."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from os import PathLike, fspath
from typing import IO, Any

from transformers import AutoTokenizer, PreTrainedTokenizerBase

Event = dict[str, Any]


class PairmillError(Exception):
    """The command failed. `code` is stable, such as INVALID_OPTION."""

    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        super().__init__(f"{message}\nhint: {hint}" if hint else message)
        self.code = code


def show(event: Event) -> None:
    if event["type"] == "progress":
        total = f" of {event['total']:,}" if event["total"] else ""
        print(f"{event['phase']}: {event['done']:,}{total}", file=sys.stderr)
    elif "message" in event:
        print(f"{event['type']}: {event['message']}", file=sys.stderr)


def train(
    corpus: str | PathLike[str] | Iterable[str],
    output: str | PathLike[str],
    flags: Sequence[str] = (),
    on_event: Callable[[Event], None] = show,
) -> PreTrainedTokenizerBase:
    """`corpus` is a path or a URL, or else the texts, each of which is one document."""
    command = ["pairmill", "train", *flags, "--json", "-o", fspath(output)]
    texts: Iterable[str] = ()
    if isinstance(corpus, str | PathLike):
        command += ["--", fspath(corpus)]
    else:
        command += ["--format=jsonl", "--field=text", "-"]
        texts = corpus
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, **pipes) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        assert process.stdin and process.stderr
        relaying = pool.submit(relay, process.stderr, on_event)
        relaying.add_done_callback(lambda done: process.kill() if done.exception() else None)
        try:
            # If the command stops reading, its own error says why.
            with suppress(BrokenPipeError):
                feed(process.stdin, texts)
            relaying.result()
        except BaseException:
            # A pipe that was merely closed would train on the texts so far.
            process.kill()
            raise
        finally:
            with suppress(BrokenPipeError):
                process.stdin.close()
    if process.returncode:
        raise PairmillError("STOPPED", f"pairmill ended with status {process.returncode}")
    return AutoTokenizer.from_pretrained(output)


def feed(stdin: IO[bytes], texts: Iterable[str]) -> None:
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"text {index} is a {type(text).__name__}, not a str")
        stdin.write(json.dumps({"text": text}).encode() + b"\n")
    stdin.close()


def relay(stderr: IO[bytes], on_event: Callable[[Event], None]) -> None:
    for line in stderr:
        # Node itself may write to stderr too.
        text = line.decode(errors="replace").strip()
        event = json.loads(text) if text.startswith('{"') else {"type": "note", "message": text}
        if event["type"] == "error":
            raise PairmillError(event["code"], event["message"], event.get("hint"))
        on_event(event)
