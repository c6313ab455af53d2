// The thread on which `earlyWarning` takes its sample.

import { parentPort, workerData } from "node:worker_threads";
import { withRun } from "@pairmill/stream/internal";
import type { WarningSetup } from "./early-warning.ts";
import { forecastSizes } from "./forecast/sizes.ts";

const { planned, options }: WarningSetup = workerData;
parentPort?.postMessage((await withRun(options, (run) => forecastSizes(planned, run))).fit);
