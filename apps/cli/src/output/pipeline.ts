import { escapeControls } from "@pairmill/core";
import type { PipelineComponent, TokenizerDescription } from "@pairmill/stream";
import { jsonText } from "./text.ts";

type TemplatePiece = { SpecialToken?: { id: string }; Sequence?: { id: string } };

/** A row for each component. The first of a stage has its label. */
export function pipelineRows(pipeline: TokenizerDescription["pipeline"]): [string, string][] {
  const stages: [string, PipelineComponent[]][] = [
    ["normalizer", pipeline.normalizers],
    ["pre-tokenizer", pipeline.preTokenizers],
    ["model", [pipeline.model]],
    ["post-processor", pipeline.postProcessors],
    ["decoder", pipeline.decoders],
  ];
  return stages.flatMap(([label, components]): [string, string][] =>
    components.length === 0
      ? [[label, "none"]]
      : components.map((component, index) => [index === 0 ? label : "", componentText(component)]),
  );
}

/** Its type, and each field that is not off. */
function componentText({ type, ...fields }: PipelineComponent): string {
  if (type === "TemplateProcessing") {
    const pieces = (fields.single as TemplatePiece[]).map(({ SpecialToken }) =>
      SpecialToken ? jsonText(SpecialToken.id) : "text",
    );
    return `${type}: ${pieces.join(" ")}`;
  }
  const parts = Object.entries(fields).flatMap(([name, value]) => fieldText(name, value) ?? []);
  return parts.length === 0 ? type : `${type}: ${parts.join(", ")}`;
}

function fieldText(name: string, value: unknown): string | undefined {
  if (value === null || value === false) return undefined;
  const label = escapeControls(name);
  if (value === true) return label;
  const regex = (value as { Regex?: string }).Regex;
  // JSON would double each backslash of a regex.
  if (regex !== undefined) return `/${escapeControls(regex).replaceAll("\n", "\\n")}/`;
  return `${label} ${jsonText((value as { String?: string }).String ?? value)}`;
}
