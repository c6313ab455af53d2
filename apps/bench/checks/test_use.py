"""What `train --base`, `export` and `tokenize` write, in the libraries that will read it."""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy
import pytest
from gguf import GGUFReader
from test_exactness import cli, train
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from pairmill_bench.documents import write_jsonl
from pairmill_bench.places import REPOSITORY
from pairmill_bench.published import tiktoken_encoding
from pairmill_bench.samples import awkward_text, declaration

TEXTS = [declaration("fra"), "year 73519", *(awkward_text(seed, 200) for seed in range(20))]
TEMPLATE = "{% for message in messages %}{{ message.content }}<|eot|>{% endfor %}"


@pytest.fixture(scope="module")
def trained(tmp_path_factory: pytest.TempPathFactory) -> Path:
    flags = ["--pattern=gpt2", "--vocab-size=600"]
    return train([declaration("eng")], flags, tmp_path_factory.mktemp("trained"))


def ids_of(tokenizer: Tokenizer) -> list[list[int]]:
    return [tokenizer.encode(text, add_special_tokens=False).ids for text in TEXTS]


def load(folder: Path) -> Tokenizer:
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


def test_an_extension_keeps_every_old_id_in_transformers(trained: Path, tmp_path: Path) -> None:
    # As in Llama 3: the special tokens come after model.vocab, and are not in it.
    backend = load(trained)
    backend.model.ignore_merges = True
    backend.add_special_tokens(["<|bos|>", "<|eot|>"])
    backend.post_processor = processors.TemplateProcessing(
        single="<|bos|> $A", special_tokens=[("<|bos|>", 600)]
    )
    base = PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<|bos|>", eos_token="<|eot|>", chat_template=TEMPLATE
    )
    base.save_pretrained(tmp_path / "base")
    out = train([declaration("rus")], ["--base=base", "--add=200"], tmp_path)

    extended = AutoTokenizer.from_pretrained(out)
    assert len(extended) == len(base) + 200
    assert base.get_vocab().items() <= extended.get_vocab().items()
    assert (extended.eos_token_id, extended.chat_template) == (601, TEMPLATE)
    assert extended("the<|eot|>").input_ids == base("the<|eot|>").input_ids
    new_tokens = json.loads((out / "new_tokens.json").read_text(encoding="utf-8"))["tokens"]
    assert [new["id"] for new in new_tokens] == list(range(602, 802))
    merges_alone = load(out).model
    merges_alone.ignore_merges = False
    for new in new_tokens:
        assert [token.id for token in merges_alone.tokenize(new["token"])] == [new["id"]]
        assert [token.id for token in backend.model.tokenize(new["token"])] == new["oldIds"]


def test_exports_give_the_same_ids(trained: Path, tmp_path: Path) -> None:
    cli("export", trained, "--to=tiktoken", "-o", "my.tiktoken", folder=tmp_path)
    cli("export", trained, "--to=gpt2", "-o", "gpt2", folder=tmp_path)
    expected = ids_of(load(trained))
    assert tiktoken_encoding(tmp_path / "my.tiktoken").encode_batch(TEXTS) == expected
    files = [str(tmp_path / "gpt2" / name) for name in ("vocab.json", "merges.txt")]
    gpt2 = Tokenizer(models.BPE.from_file(*files))
    gpt2.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    assert ids_of(gpt2) == expected


@pytest.mark.parametrize("pattern", ["o200k", "cl100k"])
def test_tiktoken_splits_digits_in_threes_too(pattern: str, tmp_path: Path) -> None:
    out = train(["year 73519 " * 9], [f"--pattern={pattern}", "--vocab-size=300"], tmp_path)
    cli("export", out, "--to=tiktoken", "-o", "my.tiktoken", folder=tmp_path)
    assert [load(out).id_to_token(each) for each in ids_of(load(out))[1][-2:]] == ["735", "19"]
    assert tiktoken_encoding(tmp_path / "my.tiktoken").encode_batch(TEXTS) == ids_of(load(out))


def test_superwords_give_the_same_ids_in_transformers_and_tiktoken(tmp_path: Path) -> None:
    texts = [declaration("eng"), declaration("fra")]
    out = train(texts, ["--vocab-size=1200", "--superwords=300"], tmp_path)
    cli("export", out, "--to=tiktoken", "-o", "my.tiktoken", folder=tmp_path)
    cli(
        "tokenize", out, write_jsonl(TEXTS, tmp_path / "in.jsonl"), "-o", "ids.npy", folder=tmp_path
    )
    loaded = AutoTokenizer.from_pretrained(out)
    expected = loaded(TEXTS).input_ids
    assert "ĠofĠthe" in loaded.get_vocab()
    assert numpy.load(tmp_path / "ids.npy").tolist() == [each for ids in expected for each in ids]
    assert tiktoken_encoding(tmp_path / "my.tiktoken").encode_batch(TEXTS) == expected


def test_numpy_maps_the_ids_and_their_offsets(trained: Path, tmp_path: Path) -> None:
    text = write_jsonl(TEXTS, tmp_path / "text.jsonl")
    cli("tokenize", trained, text, "--shard-size=4KiB", "-o", "ids.npy", folder=tmp_path)
    ids = numpy.load(tmp_path / "ids.npy", mmap_mode="r")
    offsets = numpy.load(tmp_path / "ids.offsets.npy", mmap_mode="r")
    assert ids.dtype == numpy.uint16
    assert [ids[start:end].tolist() for start, end in pairwise(offsets)] == ids_of(load(trained))


def test_the_production_recipe_gives_a_finished_chat_tokenizer(tmp_path: Path) -> None:
    example = REPOSITORY / "apps/examples/dist/ship-a-tokenizer.js"
    subprocess.run(["node", example, tmp_path], check=True, capture_output=True, timeout=60)
    for name, size in (("hf", 4096), ("small", 2048)):
        tokenizer = AutoTokenizer.from_pretrained(tmp_path / "out" / name)
        assert (len(tokenizer), tokenizer.model_max_length) == (size, 32768)
        assert tokenizer.convert_tokens_to_ids("<|reserved_255|>") == size - 1
        ids = tokenizer("<think>1948</think><|end|>").input_ids
        tokens = ["<|begin|>", "<think>", *"1948", "</think>", "<|end|>"]
        assert tokenizer.convert_ids_to_tokens(ids) == tokens
        assert tokenizer.decode(ids, skip_special_tokens=True) == "<think>1948</think>"
        chat = [{"role": "user", "content": "Hi"}]
        prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        assert prompt == "<|begin|><|turn|>user\nHi<|end|><|turn|>assistant\n"

    # Its own reader finds the same tokenizer in the GGUF file.
    fields = GGUFReader(tmp_path / "out/vocab.gguf").fields
    values = {key.removeprefix("tokenizer."): field.contents() for key, field in fields.items()}
    whole = AutoTokenizer.from_pretrained(tmp_path / "out/hf")
    assert values["ggml.tokens"] == whole.convert_ids_to_tokens(range(4096))
    assert (values["ggml.pre"], values["ggml.add_bos_token"]) == ("qwen35", True)
    assert values["chat_template"] == whole.chat_template
