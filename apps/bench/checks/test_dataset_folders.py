"""Of seeded folders, Pairmill reads the files that `datasets` does."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from datasets.data_files import DataFilesPatternsDict
from datasets.load import LocalDatasetModuleFactory

from pairmill_bench.places import REPOSITORY

LAYOUTS = 150
FOLDERS = ["", "", "", "data/", "data/", "raw/", "train/", "test/", "val/", "en/train_2/", "__old/"]
STEMS = [
    *("train", "test", "dev", "validation", "c4-train.00001", "eval_set", "training1", "books"),
    *("part0", "pretrain", "latest", "train-00000-of-00002", "test-00000-of-00001", ".hidden"),
]
CLUTTER = ["config.json", "load.py", "CITATION", "LICENSE", "logo.svg"]
PATTERNS = ["*.{}", "**/*.{}", "data/*.{}", "train/**", "**/train*", "**/[bp]*.{}"]

READ = """
import { readDocuments } from "@pairmill/stream";
const results = [];
for (const [input, options] of JSON.parse(process.argv[1])) {
  const result = { files: [], warnings: [] };
  const onProgress = ({ type, message }) => type === "warning" && result.warnings.push(message);
  try {
    for await (const { text } of readDocuments([input], { ...options, onProgress })) {
      result.files.push(text);
    }
  } catch (error) {
    result.error = error.message;
  }
  results.push(result);
}
console.log(JSON.stringify(results));
"""


def write_layout(folder: Path, seed: int) -> None:
    """Each data file's one document is its path."""
    rng = random.Random(seed)
    extension, other = rng.sample(["jsonl", "csv", "txt"], 2)
    names = {rng.choice(FOLDERS) + rng.choice(STEMS) for _ in range(rng.randint(1, 6))}
    paths = [f"{name}.{extension}" for name in sorted(names)] + rng.sample(CLUTTER, 2)
    if rng.random() < 0.3:
        paths.append(f"{rng.choice(FOLDERS)}notes.{other}")
    for path in paths:
        contents = {".jsonl": json.dumps({"text": path}), ".csv": f"text\n{path}\n"}
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(contents.get(Path(path).suffix, path))

    train, test = (pattern.format(extension) for pattern in rng.sample(PATTERNS, 2))
    files = [{"split": "train", "path": train}, {"split": "test", "path": [test]}]
    config = rng.choice([None, None, None, {"data_files": train}, {"data_files": files}])
    settings = config and {"configs": [{"config_name": "default", **config}]}
    if settings and rng.random() < 0.3:
        (folder / ".huggingface.yaml").write_text(yaml.dump(settings))
        settings = None
    (folder / "README.md").write_text(f"---\n{yaml.dump(settings or {'tags': ['x']})}---\n")


def splits_of_datasets(folder: Path) -> dict[str, set[str]]:
    """Nothing where `datasets` refuses the folder."""
    try:
        module = LocalDatasetModuleFactory(str(folder)).get_module()
        [config] = module.builder_configs_parameters.builder_configs
        files = config.data_files
        if isinstance(files, DataFilesPatternsDict):
            files = files.resolve(str(folder))
    except (FileNotFoundError, ValueError):
        return {}
    return {
        str(split): {Path(file).relative_to(folder).as_posix() for file in each}
        for split, each in files.items()
        if each
    }


@pytest.mark.parametrize("packing", ["folder", "zip", "gztar"])
def test_the_files_are_those_of_datasets(tmp_path: Path, packing: str) -> None:
    reads: list[tuple[str, dict[str, str]]] = []
    expected: list[set[str]] = []
    for seed in range(LAYOUTS if packing == "folder" else LAYOUTS // 5):
        folder = tmp_path / f"layout{seed}"
        write_layout(folder, seed)
        splits = splits_of_datasets(folder)
        is_packed = packing != "folder"
        path = shutil.make_archive(str(folder), packing, folder) if is_packed else str(folder)
        for split, files in splits.items():
            reads.append((path, {} if split == "train" else {"split": split}))
            expected.append(files)
    assert len(reads) > 20

    command = ["node", "--input-type=module", "-e", READ, json.dumps(reads)]
    output = subprocess.run(
        command, cwd=REPOSITORY / "apps/cli", capture_output=True, check=True
    ).stdout
    wrong = [
        (read, files, result)
        for read, files, result in zip(reads, expected, json.loads(output), strict=True)
        if set(result["files"]) != files
    ]
    assert wrong == []
