import { unsupported } from "../formats/fields.ts";
import type { PostProcessor } from "./component.ts";
import { POST_PROCESSORS } from "./components.ts";
import type { Pipeline } from "./pipeline.ts";
import { build } from "./sequence.ts";

/** What all the post-processors of a pipeline do to a single text. */
export interface PostProcessing {
  template: (number | "text")[];
  trims: NonNullable<PostProcessor["trim"]>[];
}

export function postProcessingOf(pipeline: Pipeline): PostProcessing {
  const whole: PostProcessing = { template: ["text"], trims: [] };
  let isClosed = false;
  for (const { template, trim, mustBeLast } of build(pipeline.post_processor, POST_PROCESSORS)) {
    if (template && isClosed)
      throw unsupported("a post_processor that adds tokens after TemplateProcessing");
    if (template)
      whole.template = template.flatMap((part) => (part === "text" ? whole.template : part));
    if (trim) whole.trims.push(trim);
    isClosed ||= mustBeLast === true;
  }
  return whole;
}

/** Lays out a text's values by a template, with `valueFor` in the places of the template's ids. */
export function fillTemplate(
  { template }: PostProcessing,
  values: Uint32Array,
  valueFor: (id: number) => number,
): Uint32Array {
  const filled = new Uint32Array(filledLength({ template }, values.length));
  let at = 0;
  for (const part of template) {
    filled.set(part === "text" ? values : [valueFor(part)], at);
    at += part === "text" ? values.length : 1;
  }
  return filled;
}

export function filledLength(
  { template }: Pick<PostProcessing, "template">,
  length: number,
): number {
  return template.reduce<number>((sum, part) => sum + (part === "text" ? length : 1), 0);
}
