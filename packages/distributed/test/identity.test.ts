import { identifyRank } from "@pairmill/distributed";
import { expect, test } from "vitest";

test.for([
  ["srun", { SLURM_PROCID: "2", SLURM_NTASKS: "9", SLURM_STEP_NUM_TASKS: "4" }],
  [
    "a Slurm array",
    {
      SLURM_PROCID: "0",
      SLURM_ARRAY_TASK_ID: "3",
      SLURM_ARRAY_TASK_MIN: "1",
      SLURM_ARRAY_TASK_COUNT: "4",
    },
  ],
  [
    "Open MPI under Slurm",
    { OMPI_COMM_WORLD_RANK: "2", OMPI_COMM_WORLD_SIZE: "4", SLURM_PROCID: "0", SLURM_NTASKS: "1" },
  ],
  ["MPICH", { PMI_RANK: "2", PMI_SIZE: "4" }],
  ["torchrun in a pod", { RANK: "2", WORLD_SIZE: "4", JOB_COMPLETION_INDEX: "0" }],
  ["Kubernetes", { JOB_COMPLETION_INDEX: "2", WORLD_SIZE: "4" }],
] as const)("the rank comes from %s", ([, environment]) => {
  expect(identifyRank({}, environment)).toEqual({ rank: 2, worldSize: 4, leads: false });
});

test("an element of a Slurm array that is sent again keeps its rank", () => {
  const again = {
    SLURM_ARRAY_TASK_ID: "2",
    SLURM_ARRAY_TASK_MIN: "2",
    SLURM_ARRAY_TASK_COUNT: "1",
  };
  expect(identifyRank({ worldSize: 4 }, again)).toEqual({ rank: 2, worldSize: 4, leads: false });
});

test("what is given overrules the scheduler", () => {
  expect(identifyRank({ rank: 0, worldSize: 2 }, { RANK: "x" })).toEqual({
    rank: 0,
    worldSize: 2,
    leads: true,
  });
  expect(identifyRank({ worldSize: 8 }, { JOB_COMPLETION_INDEX: "5" })).toMatchObject({
    rank: 5,
    worldSize: 8,
  });
});

test.for([
  [{}, {}, /no rank was given/],
  [{ rank: 1 }, {}, /the world size is not known/],
  [{ rank: 2, worldSize: 2 }, {}, /`rank`/],
  [{ rank: 0, worldSize: 0 }, {}, /`worldSize`/],
  [{}, { RANK: "one", WORLD_SIZE: "2" }, /RANK cannot be "one"/],
] as const)("%j with %j is refused", ([options, environment, message]) => {
  expect(() => identifyRank(options, environment)).toThrow(message);
});
