import type { EstimateOptions } from "@pairmill/estimate";
import { ESTIMATE_OPTIONS } from "@pairmill/estimate/options";
import { option } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import type { CheckpointingOptions, ExtendingOptions } from "../flags/groups.ts";
import { refuseNonCorpus } from "../non-corpus.ts";
import { forecastLines } from "../output/forecast.ts";
import { loadTrainingFiles, trainingPaths } from "../training-files.ts";
import type { Command } from "./command.ts";
import { train } from "./train.ts";

type Options = Omit<EstimateOptions, "checkpoint" | "base" | "like"> &
  ExtendingOptions &
  CheckpointingOptions & { output?: string; trace?: string };

const ESTIMATING = flagGroup("Estimating", {
  ...ESTIMATE_OPTIONS,
  output: option.path(
    "the run's output, which is not part of the corpus; nothing is written",
    "DIR",
  ),
});

/** So that any command line of `train` can be estimated as it stands. */
const TRAINING = train.groups.map(({ title, flags }) => ({
  title,
  flags: Object.fromEntries(Object.entries(flags).filter(([key]) => !(key in ESTIMATING.flags))),
}));

export const estimate: Command<Options> = {
  name: "estimate",
  summary: "Forecast the memory, disk and time of training",
  details:
    "It takes the flags of train, reads a small sample from all over the corpus, and writes nothing.",
  operands: train.operands,
  groups: [ESTIMATING, ...TRAINING],
  examples: [
    ["See what training would cost", "pairmill estimate corpus --vocab-size 65536"],
    ["Ask whether it fits a machine, and what would", "pairmill estimate corpus --memory 16GiB"],
    ["Read more, for narrower ranges", "pairmill estimate corpus --probe-size 1GB"],
    ["Forecast a cluster's run", "pairmill estimate corpus --world-size 16"],
  ],
  isLong: true,

  async run(inputs, { output, trace, noCheckpoint, ...options }, { reporter, signal }) {
    await refuseNonCorpus(inputs, options);
    const { estimate } = await import("@pairmill/estimate");
    const { openCheckpoint } = await import("@pairmill/checkpoint");
    const checkpoint = noCheckpoint
      ? undefined
      : await openCheckpoint(options.checkpoint, { readOnly: true });
    const files = await loadTrainingFiles(options);
    const exclude = [output, trace, ...trainingPaths(options)].filter(
      (location) => location !== undefined,
    );
    const onProgress = reporter.event;
    const result = await estimate(inputs, {
      ...options,
      ...files,
      checkpoint,
      exclude,
      signal,
      onProgress,
    });
    result.notes = result.notes.map(reporter.respell);
    result.fit.remedies = result.fit.remedies.map(reporter.respell);
    reporter.result(result, forecastLines(result));
  },
};
