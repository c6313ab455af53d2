import type { Split } from "../words/splits.ts";
import type { Edit } from "./component.ts";
import { spellInStandIns } from "./components/byte-level.ts";
import { NORMALIZERS, PRE_TOKENIZERS } from "./components.ts";
import { literalRegex } from "./fields.ts";
import type { TextPipeline } from "./pipeline.ts";
import { build } from "./sequence.ts";

export type Alphabet = "bytes" | "chars";

/** A pipeline's normalizer and pre-tokenizer, as edits and splits. */
export interface Stages {
  normalizers: Edit[];
  /** The pre-tokenizer up to its last edit, which runs in JavaScript. Usually it is empty. */
  steps: (Edit | Split[])[];
  /** The rest of the pre-tokenizer, which runs in the kernel. */
  splits: Split[];
  alphabet: Alphabet;
}

const built = new WeakMap<TextPipeline, Stages>();

export function stagesOf(pipeline: TextPipeline): Stages {
  const stages = built.get(pipeline) ?? buildStages(pipeline);
  built.set(pipeline, stages);
  return stages;
}

export function alphabetOf(pipeline: TextPipeline): Alphabet {
  return stagesOf(pipeline).alphabet;
}

export function isEdit(step: Edit | Split | Split[]): step is Edit {
  return "apply" in step;
}

function buildStages(pipeline: TextPipeline): Stages {
  const normalizers = build(pipeline.normalizer, NORMALIZERS);
  const stages: Stages = { normalizers, steps: [], splits: [], alphabet: "chars" };
  const steps = build(pipeline.pre_tokenizer, PRE_TOKENIZERS).flat();
  const lastChange = steps.findLastIndex((step) => step === "bytes" || isEdit(step));
  let absent = normalizers.at(-1)?.eliminates;
  for (const [index, step] of steps.entries()) {
    if (step === "bytes" && index === lastChange) {
      stages.alphabet = "bytes";
    } else if (step === "bytes" || isEdit(step)) {
      const edit = step === "bytes" ? spellInStandIns : step;
      if (stages.splits.length > 0) stages.steps.push(stages.splits.splice(0));
      stages.steps.push(edit);
      absent = edit.eliminates;
    } else {
      const standIns = stages.alphabet === "bytes";
      // Gemma splits at spaces after it has replaced them all.
      const neverMatches = !standIns && absent && step.regex === literalRegex(absent);
      if (!neverMatches || step.invert) stages.splits.push({ ...step, standIns });
    }
  }
  return stages;
}
