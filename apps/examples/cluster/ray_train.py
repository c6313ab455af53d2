"""Fans `pairmill count` out over a Ray cluster, and trains on what comes back.

    python ray_train.py CORPUS OUT RANKS

Every node needs `pairmill`, and the corpus at the same absolute path or s3:// location. They need
no other storage in common: the counts travel through Ray.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import ray

THREADS = 1


def count(corpus: str, rank: int, ranks: int) -> bytes:
    with TemporaryDirectory() as folder:
        counts = Path(folder, "share.counts")
        share = [f"--rank={rank}", f"--world-size={ranks}", f"--threads={THREADS}"]
        command = ["pairmill", "count", corpus, *share, "--no-checkpoint", "-o", str(counts)]
        subprocess.run(command, check=True)
        return counts.read_bytes()


def main(corpus: str, out: str, ranks: int) -> None:
    ray.init()
    task = ray.remote(num_cpus=THREADS)(count)
    shares = [task.remote(corpus, rank, ranks) for rank in range(ranks)]
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{rank}.counts") for rank in range(ranks)]
        for file, share in zip(files, shares, strict=True):
            file.write_bytes(ray.get(share))
        subprocess.run(["pairmill", "train", *files, "--no-checkpoint", "-o", out], check=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
