import { checkOptions, invalidOption, wholeNumber } from "@pairmill/core/internal";
import { RANK_OPTIONS, type RankOptions } from "../options.ts";

/** A process's place among those of a launch. */
export interface RankIdentity {
  /** From 0 to `worldSize - 1`. */
  rank: number;
  /** How many ranks there are. */
  worldSize: number;
  /** Whether it is rank 0, which waits for the others and goes on. */
  leads: boolean;
}

/** The innermost launcher first: torchrun or mpirun may themselves run under Slurm or Kubernetes. */
const LAUNCHERS: [rank: string, ...worldSize: string[]][] = [
  ["RANK", "WORLD_SIZE"],
  ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
  ["PMI_RANK", "PMI_SIZE"],
  ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"],
  ["JOB_COMPLETION_INDEX", "WORLD_SIZE"],
];

/**
 * Works out which rank this process is, from the options or else from the variables of torchrun,
 * Open MPI, MPICH, Slurm (tasks or an array) or a Kubernetes indexed job.
 */
export function identifyRank(
  options: RankOptions = {},
  environment: Record<string, string | undefined> = process.env,
): RankIdentity {
  const isGiven = options.rank !== undefined && options.worldSize !== undefined;
  const found = isGiven ? {} : fromScheduler(environment, options.worldSize);
  const { rank = found.rank, worldSize = found.worldSize } = options;
  if (rank === undefined) {
    const names = LAUNCHERS.map(([name]) => name).join(", ");
    throw invalidOption(
      `no rank was given, and none of ${names} is set`,
      "launch with srun, mpirun or torchrun, or pass `rank` and `worldSize`",
    );
  }
  if (worldSize === undefined) {
    throw invalidOption(
      `this is rank ${rank}, but the world size is not known`,
      "pass `worldSize`",
    );
  }
  checkOptions(RANK_OPTIONS, { worldSize });
  wholeNumber("rank", rank, 0, worldSize - 1);
  return { rank, worldSize, leads: rank === 0 };
}

function fromScheduler(
  environment: Record<string, string | undefined>,
  givenSize: number | undefined,
): RankOptions {
  const read = (name: string): number | undefined => {
    const text = environment[name]?.trim();
    if (!text) return undefined;
    if (/^\d+$/.test(text)) return Number(text);
    throw invalidOption(
      `the variable ${name} cannot be ${JSON.stringify(text)}`,
      "unset it, or pass `rank` and `worldSize`",
    );
  };
  const [rankName, ...sizeNames] = LAUNCHERS.find(([name]) => environment[name]) ?? [];
  const worldSize = sizeNames.map(read).find((size) => size !== undefined);
  // Each element of a Slurm array is a job of its own, and usually of one task.
  const element = (worldSize ?? 1) === 1 ? read("SLURM_ARRAY_TASK_ID") : undefined;
  if (element === undefined) return { rank: rankName ? read(rankName) : undefined, worldSize };
  const elements = read("SLURM_ARRAY_TASK_COUNT");
  // Some elements that are sent again do not say where the whole array began.
  if (givenSize !== undefined && givenSize > (elements ?? givenSize)) return { rank: element };
  return {
    rank: (element - (read("SLURM_ARRAY_TASK_MIN") ?? 0)) / (read("SLURM_ARRAY_TASK_STEP") ?? 1),
    worldSize: elements,
  };
}
