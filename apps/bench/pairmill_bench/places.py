"""Where things are."""

import os
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
CLI = REPOSITORY / "apps/cli/dist/pairmill.js"
RESULTS = REPOSITORY / "apps/bench/results"
CORPORA = Path(os.environ.get("PAIRMILL_BENCH_CORPORA") or REPOSITORY / ".cache/corpora").resolve()
CORE = REPOSITORY / "packages/core/dist/index.js"
