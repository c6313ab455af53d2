// The thread on which `earlyWarning` takes its sample.

import { parentPort, workerData } from "node:worker_threads";
import { PackedList, withRun } from "@pairmill/stream/internal";
import type { WarningSetup } from "./early-warning.ts";
import { forecastSizes } from "./forecast/sizes.ts";

const { files, shards, options, ...setup }: WarningSetup = workerData;
const plan = { files: new PackedList(files), shards: new PackedList(shards), notes: [] };
const planned = { ...setup.planned, plan };
parentPort?.postMessage((await withRun(options, (run) => forecastSizes(planned, run))).fit);
