"""Tokenizer folders, `--like` and finishing, against `transformers`."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from test_exactness import cli, train
from tokenizers.pre_tokenizers import ByteLevel, Digits, PreTokenizer
from transformers import AutoTokenizer

from pairmill_bench.places import REPOSITORY
from pairmill_bench.published import tiktoken_encoding
from pairmill_bench.samples import awkward_text, declaration
from pairmill_bench.suites.like import SHAPES, equal_merges, shaped

FOLDERS = REPOSITORY / "packages/stream/test/tokenizer-files/fixtures/folders"
TEXT = "he 12(x cafe\u0301<|endoftext|>he <|image_pad|>[PAD] <mask> <a><b> <c><|im_end|><|padding|>"
CONFIG = "tokenizer_config.json"
WHISPER = {"<|startoftranscript|>": 260, "<|notimestamps|>": 261}

# A fixture, and the files to write over it.
CASES: dict[str, tuple[str, dict[str, object]]] = {
    **{path.name: (path.name, {}) for path in FOLDERS.iterdir() if "tiktoken" not in path.name},
    "new-roles": (
        "map-wins",
        {CONFIG: {"tokenizer_class": "GPT2TokenizerFast", "pad_token": "<b>", "sep_token": "<a>"}},
    ),
    "extra-tokens": (
        "gpt2-export-bos",
        {
            CONFIG: {
                "tokenizer_class": "PreTrainedTokenizerFast",
                "bos_token": "<|endoftext|>",
                "additional_special_tokens": ["<b>"],
                "image_token": "<c>",
            }
        },
    ),
    "ordinary-added": ("added-tokens-json", {"added_tokens.json": {"<b>": 261, "<a>": 260}}),
    "add-bos": (
        "added-tokens-json",
        {CONFIG: {"tokenizer_class": "GPT2Tokenizer", "add_bos_token": True}},
    ),
    "neox": ("added-tokens-json", {CONFIG: {"tokenizer_class": "GPTNeoXTokenizer"}}),
    "qwen-prefix": (
        "qwen-vocab-merges",
        {CONFIG: {"tokenizer_class": "Qwen2Tokenizer", "add_prefix_space": True}},
    ),
    "whisper": (
        "added-tokens-json",
        {CONFIG: {"tokenizer_class": "WhisperTokenizer"}, "added_tokens.json": WHISPER},
    ),
}


def meaning(folder: Path) -> dict[str, Any]:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(TEXT).input_ids
    roles = {role: getattr(tokenizer, f"{role}_token") for role in ("bos", "eos", "pad", "unk")}
    return {"ids": ids, "plain": tokenizer.decode(ids, skip_special_tokens=True), **roles}


@pytest.mark.parametrize("case", sorted(CASES))
def test_a_folder_means_what_it_means_to_transformers(case: str, tmp_path: Path) -> None:
    fixture, files = CASES[case]
    base = shutil.copytree(FOLDERS / fixture, tmp_path / "base")
    for name, content in files.items():
        (base / name).write_text(json.dumps(content), encoding="utf-8")
    expected = meaning(base)
    ids = cli("encode", base, "--allow-special", "--post-process", folder=tmp_path, stdin=TEXT)
    assert list(map(int, ids.split())) == expected["ids"]

    extended = train(["zq zq"], ["--base=base", "--add=1"], tmp_path)
    assert meaning(extended) == expected
    old, new = (AutoTokenizer.from_pretrained(folder).get_vocab() for folder in (base, extended))
    assert new == {**old, "zq": len(old)}

    cli("export", base, "--to=gpt2", "-o", "exported", folder=tmp_path)
    assert meaning(tmp_path / "exported") == expected


def test_special_tokens_share_an_id_as_in_tiktoken(tmp_path: Path) -> None:
    ranks = shutil.copy(FOLDERS / "tiktoken-shared-id/tokenizer.tiktoken", tmp_path)
    shutil.copy(FOLDERS / "tiktoken-shared-id/tiktoken.json", f"{ranks}.json")
    text = "a<|endofprompt|>b<|reserved_256|>"
    ids = cli("encode", ranks, "--allow-special", folder=tmp_path, stdin=text)
    expected = tiktoken_encoding(Path(ranks)).encode(text, allowed_special="all")
    assert list(map(int, ids.split())) == expected


LIKES: dict[str, list[PreTokenizer]] = {
    **SHAPES,
    "digits": [Digits(individual_digits=True), ByteLevel(add_prefix_space=False)],
    "prefix-space": [ByteLevel(add_prefix_space=True)],
}


@pytest.mark.parametrize("shape", LIKES)
def test_like_gives_the_merges_of_train_new_from_iterator(shape: str, tmp_path: Path) -> None:
    documents = [declaration("eng"), declaration("cmn_hans")]
    documents += [awkward_text(seed, 100) for seed in range(50)]
    like = shaped(LIKES[shape], tmp_path / "like")
    assert equal_merges(like, documents, 1200, tmp_path) == 1200 - 257


@pytest.mark.parametrize(
    "start",
    [
        ["--vocab-size=500"],
        ["--vocab-size=500", "--specials-at=last"],
        ["--vocab-size=500", f"--like={FOLDERS / 'roberta-vocab-merges'}"],
        ["--add=240", f"--base={FOLDERS / 'qwen-vocab-merges'}"],
    ],
    ids=["first", "last", "like", "base"],
)
def test_a_finished_tokenizer_works_in_transformers(start: list[str], tmp_path: Path) -> None:
    # Files of an earlier tokenizer, which must not overrule this one.
    (tmp_path / "out").mkdir()
    (tmp_path / "out/chat_template.jinja").write_text("OLD")
    (tmp_path / "out/special_tokens_map.json").write_text('{"eos_token": "</s>"}')
    template = "{{ bos_token }}{% for m in messages %}{{ m.content }}{{ eos_token }}{% endfor %}"
    (tmp_path / "chat.jinja").write_text(template)
    flags = ["--bos-token=<|bos|>", "--eos-token=<|eos|>", "--added=<think>", "--reserved=4"]
    flags += ["--add-bos", "--add-eos", "--chat-template=chat.jinja", "--model-max-length=77"]
    tokenizer = AutoTokenizer.from_pretrained(train([declaration("eng")], start + flags, tmp_path))

    assert (len(tokenizer), tokenizer.model_max_length) == (500, 77)
    ids = tokenizer("<think>x<|reserved_3|>").input_ids
    x = tokenizer.convert_tokens_to_ids("x")
    assert ids == [tokenizer.bos_token_id, 495, x, 499, tokenizer.eos_token_id]
    assert tokenizer.decode(ids, skip_special_tokens=True) == "<think>x"
    chat = tokenizer.apply_chat_template([{"role": "user", "content": "x"}], tokenize=False)
    assert chat == "<|bos|>x<|eos|>"
