// The thread on which `earlyWarning` takes its sample.

import { parentPort, workerData } from "node:worker_threads";
import { withRun } from "@pairmill/stream/internal";
import type { WarningSetup } from "./early-warning.ts";
import { survey } from "./forecast/survey.ts";

const { subject, options }: WarningSetup = workerData;
parentPort?.postMessage((await withRun(options, (run) => survey(subject, run))).fit);
