// SentencePiece's treatment of spaces, as the components of tokenizer.json.
import type { Component } from "../pipeline/component.ts";
import { DECODERS, NORMALIZERS } from "../pipeline/components.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { componentsOf, sequenceOf } from "../pipeline/sequence.ts";
import { META_SPACE, type NormalizerSpec } from "./pieces.ts";

export type Spacing = Pick<NormalizerSpec, "addDummyPrefix" | "removeExtraWhitespaces">;

const replace = (pattern: { String: string } | { Regex: string }, content: string): Component => ({
  type: "Replace",
  pattern,
  content,
});

/** Metaspace would not do: it adds no prefix to a text that starts with a space. */
export function piecePipeline({ addDummyPrefix, removeExtraWhitespaces }: Spacing): Pipeline {
  const normalizers = [replace({ String: " " }, META_SPACE)];
  const decoders = [
    replace({ String: META_SPACE }, " "),
    { type: "ByteFallback" },
    { type: "Fuse" },
  ];
  if (addDummyPrefix) {
    normalizers.unshift({ type: "Prepend", prepend: META_SPACE });
    decoders.push({ type: "Strip", content: " ", start: 1, stop: 0 });
  }
  if (removeExtraWhitespaces) {
    normalizers.unshift(replace({ Regex: String.raw`\A +| (?= )` }, ""));
    normalizers.push(replace({ Regex: String.raw`(?<!▁)▁+\z` }, ""));
  }
  return {
    normalizer: sequenceOf(normalizers, NORMALIZERS),
    pre_tokenizer: null,
    post_processor: null,
    decoder: sequenceOf(decoders, DECODERS),
  };
}

/** The spacing whose normalizer this is, if there is one. */
export function spacingOf(normalizer: Component | null): Spacing | undefined {
  const keyOf = (stage: Component | null): string =>
    JSON.stringify(componentsOf(stage, NORMALIZERS), [
      "type",
      "prepend",
      "pattern",
      "String",
      "Regex",
      "content",
    ]);
  return [true, false]
    .flatMap((addDummyPrefix) =>
      [true, false].map((removeExtraWhitespaces) => ({ addDummyPrefix, removeExtraWhitespaces })),
    )
    .find((spacing) => keyOf(piecePipeline(spacing).normalizer) === keyOf(normalizer));
}
