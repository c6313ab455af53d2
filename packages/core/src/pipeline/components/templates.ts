// The post-processors that put special tokens around the text.
import { idAt, listAt, malformed, objectAt, quote } from "../../formats/fields.ts";
import type { Component, PostProcessor } from "../component.ts";
import { byteLevelProcessor } from "./byte-level.ts";

export function bertProcessor(component: Component): PostProcessor {
  const idOf = (field: string): number => {
    const place = `the ${field} of ${component.type}`;
    return idAt(listAt(component[field], place)[1], place);
  };
  return { template: [idOf("cls"), "text", idOf("sep")] };
}

export function robertaProcessor(component: Component): PostProcessor {
  return { ...bertProcessor(component), ...byteLevelProcessor(component) };
}

export function templateProcessor(component: Component): PostProcessor {
  const specials = objectAt(component.special_tokens, "the special_tokens of TemplateProcessing");
  const pieces = listAt(component.single, "the single template of TemplateProcessing");
  const template = pieces.flatMap((value): (number | "text")[] => {
    const { Sequence, SpecialToken } = objectAt(value, "a piece of a template");
    const { id } = objectAt(Sequence ?? SpecialToken, "a piece of a template");
    if (Sequence && id !== "A") throw malformed("the single template needs a second text");
    if (Sequence) return ["text"];
    const place = `the template's special token ${quote(id)}`;
    return listAt(objectAt(specials[String(id)], place).ids, place).map((each) =>
      idAt(each, place),
    );
  });
  return { template, mustBeLast: pieces.length !== 1 };
}

/** Puts these tokens around a text, and around each text of a pair, as `transformers` does. */
export function templateComponent(
  before: readonly string[],
  after: readonly string[],
  tokens: readonly (string | undefined)[],
): Component {
  const around = (text: string, type_id: number): object[] => [
    ...before.map((id) => ({ SpecialToken: { id, type_id } })),
    { Sequence: { id: text, type_id } },
    ...after.map((id) => ({ SpecialToken: { id, type_id } })),
  ];
  const specials = [...before, ...after].map((id) => {
    if (!tokens.includes(id))
      throw malformed(`the post-processor needs ${quote(id)}, which is not a token`);
    return [id, { id, ids: [tokens.indexOf(id)], tokens: [id] }];
  });
  return {
    type: "TemplateProcessing",
    single: around("A", 0),
    pair: [...around("A", 0), ...around("B", 1)],
    special_tokens: Object.fromEntries(specials),
  };
}
