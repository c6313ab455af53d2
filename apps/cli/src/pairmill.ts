#!/usr/bin/env node
import { flagsInMessages } from "./commands/commands.ts";
import { delayOptimizingOnThreads } from "./optimizer.ts";
import { describeFailure } from "./output/failure.ts";
import { Reporter } from "./output/reporter.ts";
import { endQuietlyOnClosedPipes } from "./output/streams.ts";
import { parseCommandLine } from "./program.ts";
import { restartIfAddressesAreLimited } from "./restart.ts";
import { watchSignals } from "./signals.ts";

await restartIfAddressesAreLimited();
const commandLine = process.argv.slice(2);
// Wrong usage is found before any flag has been read.
let reporter = new Reporter({ json: commandLine.includes("--json") });
endQuietlyOnClosedPipes();
delayOptimizingOnThreads();
// The AWS SDK would print a notice about Node 20 among the events on stderr.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

try {
  const call = parseCommandLine(commandLine);
  if (call) {
    const {
      command,
      operands,
      warnings,
      options: { json, quiet, ...options },
    } = call;
    reporter = new Reporter({ json, quiet, groups: flagsInMessages(command) });
    for (const message of warnings) reporter.event({ type: "warning", message });
    const run = (signal?: AbortSignal): Promise<void> =>
      command.run(operands, options, { reporter, signal });
    await (command.isLong ? watchSignals(reporter, run) : run());
  }
} catch (error) {
  const failure = describeFailure(error);
  reporter.fail(failure);
  process.exitCode = failure.code === "INVALID_OPTION" ? 2 : 1;
}
