// The flags that several commands share. Those of the CLI alone are declared here.
import type { TiktokenOptions } from "@pairmill/core";
import type { RankOptions, WaitOptions } from "@pairmill/distributed";
import { RANK_OPTIONS, WAIT_OPTIONS } from "@pairmill/distributed/options";
import type { RunOptions } from "@pairmill/stream";
import {
  CHOOSE_OPTIONS,
  EXTEND_OPTIONS,
  FINISH_OPTIONS,
  LEARN_OPTIONS,
  LIKE_OPTIONS,
  type Option,
  type OptionTable,
  option,
  READ_OPTIONS,
  RUN_OPTIONS,
  WORD_OPTIONS,
} from "@pairmill/stream/options";
import { type FlagGroup, flagGroup } from "./flag.ts";

const { checkpointEvery, allowPartial, ...running } = RUN_OPTIONS;

export type RunningOptions = Pick<RunOptions, keyof typeof running>;
export type CountingOptions = Pick<RunOptions, keyof typeof RUN_OPTIONS> &
  CheckpointingOptions &
  ClusterOptions;
export type BareTiktokenOptions = Pick<TiktokenOptions, "pattern" | "regex">;

export interface ExtendingOptions {
  base?: string;
  add?: number;
  like?: string;
}

export interface CheckpointingOptions extends Pick<RunOptions, "checkpointEvery"> {
  checkpoint?: string;
  noCheckpoint?: boolean;
}

export interface ClusterOptions extends RankOptions, WaitOptions {
  distributed?: boolean;
  queue?: string;
}

/** The program takes these for its reporter; commands never see them. */
export interface ReportOptions {
  json?: boolean;
  quiet?: boolean;
}

export const READING = flagGroup("Reading", READ_OPTIONS);
export const CHOOSING = flagGroup("Choosing", CHOOSE_OPTIONS);
export const WORDS = flagGroup("Words", { ...LIKE_OPTIONS, ...WORD_OPTIONS });
export const LEARNING = flagGroup("Learning", LEARN_OPTIONS);
export const EXTENDING = flagGroup("Extending", EXTEND_OPTIONS);
export const FINISHING = flagGroup("Finishing", FINISH_OPTIONS);
export const RUNNING = flagGroup("Running", running);

export const CHECKPOINTING = flagGroup("Checkpoints", {
  checkpoint: {
    ...option.path(
      "where finished work is kept, so that the same command resumes; jobs can share one",
      "DIR",
    ),
    defaultText: ".pairmill",
  },
  noCheckpoint: option.switch("keep nothing, and reuse nothing"),
  checkpointEvery,
} satisfies OptionTable<CheckpointingOptions>);

const RANKED = {
  distributed: option.switch(
    "run as one rank of many, numbered by Slurm, mpirun, torchrun or Kubernetes",
  ),
  ...RANK_OPTIONS,
};

const CLUSTER = flagGroup("Clusters", {
  ...RANKED,
  queue: option.text(
    "leave the counting to each `pairmill worker` on this redis:// or rediss:// server",
    "URL",
  ),
  ...WAIT_OPTIONS,
} satisfies OptionTable<ClusterOptions>);

/** For a command whose ranks need nothing from each other. */
export const RANKS = flagGroup(CLUSTER.title, RANKED);

/** For the commands that take counts files. */
export const PARTIAL_COUNTS = flagGroup(CLUSTER.title, { allowPartial });

/** For the commands that count a corpus. */
export const COUNTING: readonly FlagGroup[] = [RUNNING, CHECKPOINTING, CLUSTER, PARTIAL_COUNTS];

export const BARE_TIKTOKEN = flagGroup(
  "For a .tiktoken or vocab.json file that does not say how it splits text",
  {
    pattern: { ...WORD_OPTIONS.pattern, help: "its pattern", default: undefined },
    regex: { ...WORD_OPTIONS.regex, help: "its pat_str" },
  } satisfies OptionTable<BareTiktokenOptions>,
);

export const REPORTING = flagGroup("Reporting", {
  json: option.switch("print the result as one object, and progress as JSON lines"),
  quiet: option.switch("print no progress or summary; warnings stay"),
} satisfies OptionTable<ReportOptions>);

/** For commands that have a result and no progress. */
export const JSON_ONLY = flagGroup(REPORTING.title, {
  json: option.switch("print the result as one object"),
});

export function outputOption(label: string, help: string): Option<string> {
  return { ...option.path(help, label), isRequired: true };
}

export const ON_CORPUS: Option<readonly string[]> = {
  ...option.list("the corpus: a file, a folder, a quoted glob, a URL, or - for stdin", "INPUT"),
  isRequired: true,
};
