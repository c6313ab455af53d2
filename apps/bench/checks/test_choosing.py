"""`audit` against a count in Python, and what `prune` writes in `transformers`."""

import json
from pathlib import Path

from test_exactness import cli, train
from transformers import AutoTokenizer

from pairmill_bench.audit_twin import KINDS
from pairmill_bench.documents import write_jsonl
from pairmill_bench.samples import declaration
from pairmill_bench.suites.pruning import audited_row

LANGUAGES = ("eng", "rus", "jpn", "hin")


def test_audit_finds_what_python_does(tmp_path: Path) -> None:
    lines = [line for language in LANGUAGES for line in declaration(language).splitlines() if line]
    trained = train(lines, ["--vocab-size=2000"], tmp_path)
    # With its first merges last, many tokens can no longer be reached.
    file = trained / "tokenizer.json"
    content = json.loads(file.read_bytes())
    merges = content["model"]["merges"]
    content["model"]["merges"] = merges[100:] + merges[:100]
    file.write_text(json.dumps(content))
    write_jsonl(lines, tmp_path / "all.jsonl")
    found = audited_row(trained, lines, tmp_path)
    assert all(found[kind] for kind in KINDS)


def test_a_pruned_tokenizer_gives_its_text_the_old_tokens(tmp_path: Path) -> None:
    flags = ["--vocab-size=3000", "--bos-token=<s>", "--add-bos", "--specials-at=last"]
    trained = train([declaration(language) for language in LANGUAGES], flags, tmp_path)
    text = declaration("rus")
    write_jsonl([text], tmp_path / "rus.jsonl")
    cli("prune", trained, "--on=rus.jsonl", "--vocab-size=1500", "-o", "pruned", folder=tmp_path)

    whole, pruned = map(AutoTokenizer.from_pretrained, (trained, tmp_path / "pruned"))
    old_ids = json.loads((tmp_path / "pruned/kept_tokens.json").read_bytes())["oldIds"]
    assert (len(pruned), pruned.bos_token_id) == (1500, 1499)
    assert [old_ids[id] for id in pruned.encode(text)] == whole.encode(text)
