"""Seeded random pipelines: ids, offsets and decoded text against those of `tokenizers`."""

import os
import subprocess
from pathlib import Path

from pairmill_bench import pipeline_fixtures
from pairmill_bench.places import REPOSITORY

TEST = "packages/core/test/tokenizer/pipelines.test.ts"


def test_the_fixture_of_npm_test_is_what_tokenizers_gives() -> None:
    kept = pipeline_fixtures.FILE.read_bytes().decode()
    assert kept == pipeline_fixtures.fixture(**pipeline_fixtures.KEPT)


def test_more_pipelines_give_the_results_of_tokenizers(tmp_path: Path) -> None:
    file = tmp_path / "pipelines.jsonl"
    file.write_bytes(pipeline_fixtures.fixture(pipelines=400, texts=12, first_seed=1000).encode())
    subprocess.run(
        ["npx", "vitest", "run", TEST, "-t", "results of tokenizers"],
        cwd=REPOSITORY,
        env={**os.environ, "PAIRMILL_TEST_PIPELINES": str(file)},
        check=True,
    )
