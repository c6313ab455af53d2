"""What threads do not shrink: loading a tokenizer, extending one, and a run's serial part."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from ..corpora import corpus
from ..distinct_words import write_distinct_words
from ..process import Argument, pairmill, run_or_fail, scratch_folder
from ..published import tokenizer_folder
from ..race import Entrant, Result, race, say
from ..report import Cell, Table
from ..settings import Settings

LOADED_TOKENS = 200_000
ADDED_TOKENS = 16_000
PARSE = "JSON.parse(fs.readFileSync(process.argv[1], 'utf8'))"
CORES = 64
LEARNING_THREADS = 8


def measure(settings: Settings) -> Iterator[Table]:
    text = corpus(settings.corpora[0])
    with scratch_folder() as folder:
        yield loading(text, folder, settings)
        yield extending(text, settings)
        yield serial_share(text, folder, settings)


def timed(
    commands: dict[str, list[str]], inputs: list[Path], runs: int, settings: Settings
) -> dict[str, Result]:
    entrants = [Entrant(name, command) for name, command in commands.items()]
    timeout = settings.timeout_seconds
    return race(entrants, inputs=inputs, runs=runs, timeout_seconds=timeout)


def loading(text: Path, folder: Path, settings: Settings) -> Table:
    train = pairmill("train", text, "--vocab-size", LOADED_TOKENS, "-o", "own", "--no-checkpoint")
    run_or_fail("pairmill train", train, folder, timeout_seconds=settings.timeout_seconds)
    (folder / "word.txt").write_text("hello")
    rows: list[dict[str, Cell]] = []
    for name, own in {"Pairmill's": folder / "own", "gpt-oss": tokenizer_folder("gptoss")}.items():
        file = own / "tokenizer.json"
        commands = {
            "encode": pairmill("encode", own, folder / "word.txt"),
            "parse": ["node", "-e", PARSE, str(file)],
        }
        encode, parse = timed(commands, [file], 2 * settings.runs + 1, settings).values()
        row: dict[str, Cell] = {"Tokenizer": name, "MB": file.stat().st_size / 1e6}
        row |= {"Seconds": encode.seconds, "Seconds to parse": parse.seconds}
        rows.append(row | {"Ratio": encode.seconds.median / parse.seconds.median})
    return Table(f"Loading {LOADED_TOKENS:,} tokens and encoding a word, against JSON.parse", rows)


def extending(text: Path, settings: Settings) -> Table:
    """Learning one token is nearly all encoding the words, so its time is a bound on that."""
    flags: list[Argument] = ["--base", tokenizer_folder("llama3_1"), "--threads", settings.threads]
    train = pairmill("train", text, *flags, "-o", ".", "--json", "--add")
    commands = {"extend": [*train, str(ADDED_TOKENS)], "one token": [*train, "1"]}
    result, one = timed(commands, [text], settings.runs, settings).values()
    phases = result.runs[0].json()["phases"]
    row: dict[str, Cell] = {"Seconds": result.seconds}
    row |= {f"Seconds to {phase}": result.phase_seconds(phase) for phase in phases}
    overhead = one.phase_seconds("learn").median + result.phase_seconds("measure").median
    row["Seconds to learn one token"] = one.phase_seconds("learn")
    row["Encoding and measuring, %"] = 100 * overhead / result.seconds.median
    return Table(f"Llama 3.1 with {ADDED_TOKENS:,} more tokens from {text.name}", [row])


def serial_share(text: Path, folder: Path, settings: Settings) -> Table:
    """What a second thread takes off a phase is half of that phase's parallel part (Amdahl)."""
    rows: list[dict[str, Cell]] = []
    file = folder / "text.txt"
    shutil.copy(text, file)
    for runs in (settings.runs, 1):
        say(f"One thread and two, on {file.stat().st_size / 1e6:,.0f} MB")
        train = pairmill("train", file, "-o", ".", "--json", "--threads")
        one, two = timed({n: [*train, n] for n in "12"}, [file], runs, settings).values()
        words = one.runs[0].json()["distinctWords"]
        counting, learning = (
            min(alone, max(0.0, 2 * (alone - two.phase_seconds(phase).median)))
            for phase in ("count", "learn")
            for alone in [one.phase_seconds(phase).median]
        )
        serial = one.seconds.median - counting - learning
        projected = serial + counting / CORES + learning / LEARNING_THREADS
        rows.append(
            {
                "Distinct words": words,
                "Seconds on one thread": one.seconds,
                "On two": two.seconds,
                "Serial, %": 100 * serial / one.seconds.median,
                f"Projected speed on {CORES} cores": one.seconds.median / projected,
            }
        )
        if len(rows) == 1:
            write_distinct_words(folder / "more.txt", 9 * words)
            with file.open("ab") as out, (folder / "more.txt").open("rb") as more:
                shutil.copyfileobj(more, out)
    return Table(f"The serial share of training on {text.name}, and with ten times the words", rows)
