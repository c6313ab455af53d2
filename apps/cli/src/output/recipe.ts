import { formatBytes, formatCount } from "@pairmill/core";
import type { NodeResult, RecipePlan } from "@pairmill/stream";
import { amountOf } from "./amounts.ts";
import { auditLines } from "./audit.ts";
import { evaluationLines } from "./evaluation.ts";
import { aligned } from "./table.ts";
import { showPath } from "./text.ts";

export function resultLines(result: NodeResult): string[] {
  const { outputs, audit, evaluation } = result;
  const report = audit ? auditLines(audit) : evaluation && evaluationLines(evaluation);
  if (!report) return [wroteLine(result)];
  return [...report, `Wrote ${outputs.map(showPath).join(", ")}`];
}

function wroteLine({ outputs, summary, tokenizer }: NodeResult): string {
  const content = tokenizer
    ? `${formatCount(tokenizer.vocabSize)} tokens`
    : summary.distinctWords > 0
      ? amountOf(summary.distinctWords, "distinct word")
      : amountOf(summary.documents, "document");
  return `Wrote ${showPath(outputs[0])}: ${content}`;
}

export function planLines({ nodes, counts }: RecipePlan): string[] {
  const rows = nodes.map(({ id, op, inputs, output }) => {
    const taken = inputs.length > 0 ? ` of ${inputs.join(", ")}` : "";
    return ["", id, `${op}${taken}${output ? `, writing ${showPath(output)}` : ""}`];
  });
  return [
    "Nodes:",
    ...aligned(rows, 3),
    ...(counts.length > 0 ? ["Passes that count:"] : []),
    ...counts.map(
      ({ nodes, fileCount, storedBytes }) =>
        `  ${nodes.join(" > ")}: ${amountOf(fileCount, "file")}, ${formatBytes(storedBytes)}`,
    ),
  ];
}
