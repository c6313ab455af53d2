#!/bin/bash
#SBATCH --job-name=pairmill
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --time=2:00:00
#
#   sbatch train.sbatch CORPUS RUN [FLAG...]
#
# RUN is a folder that every node shares. If the job is stopped, submit it again, on any number of
# nodes: it counts only what is missing.
set -euo pipefail
corpus=$1 run=$2
shift 2

srun --wait=0 --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit \
  pairmill train "$corpus" --distributed --threads "$SLURM_CPUS_PER_TASK" \
  --checkpoint "$run/checkpoint" --trace "$run/trace.json" -o "$run/tokenizer" "$@"
