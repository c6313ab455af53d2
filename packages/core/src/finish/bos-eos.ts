import { readRoles, withGenericClass } from "../formats/config.ts";
import { templateComponent } from "../pipeline/components/templates.ts";
import { POST_PROCESSORS } from "../pipeline/components.ts";
import { postProcessingOf } from "../pipeline/post-process.ts";
import { componentsOf, sequenceOf } from "../pipeline/sequence.ts";
import type { Model } from "../tokenizer/model.ts";
import type { FinishSettings } from "./settings.ts";

/**
 * Makes the post-processor add BOS and EOS, or not. Whatever else it adds stays. Where a role has
 * gone to another token since `earlier`, that token takes the old one's place.
 */
export function withBosAndEos(
  model: Model,
  earlier: Model,
  { addBos, addEos }: Pick<FinishSettings, "addBos" | "addEos">,
): Model {
  const [roles, oldRoles] = [readRoles(model), readRoles(earlier)];
  const had = postProcessingOf(model.pipeline).template.map((id) =>
    id === "text" ? null : (model.tokens[id] as string),
  );
  const text = had.indexOf(null);
  const [before, after] = [had.slice(0, text), had.slice(text + 1)] as string[][];
  if (before.length > 0 && before[0] === oldRoles.bosToken) {
    before.shift();
    addBos ??= true;
  }
  if (after.length > 0 && after.at(-1) === oldRoles.eosToken) {
    after.pop();
    addEos ??= true;
  }
  if (addBos) before.unshift(roles.bosToken as string);
  if (addEos) after.push(roles.eosToken as string);
  if (JSON.stringify([...before, null, ...after]) === JSON.stringify(had)) return model;

  const trims = componentsOf(model.pipeline.post_processor, POST_PROCESSORS).filter(
    ({ type }) => type === "ByteLevel",
  );
  const template = templateComponent(before, after, model.tokens);
  return {
    ...model,
    pipeline: {
      ...model.pipeline,
      post_processor: sequenceOf([...trims, template], POST_PROCESSORS),
    },
    // Converters, such as llama.cpp's, read these two in place of the post-processor.
    config: {
      ...withGenericClass(model.config),
      add_bos_token: addBos ?? false,
      add_eos_token: addEos ?? false,
    },
  };
}
