import { textAt } from "../../formats/fields.ts";
import type { Component, Decoder } from "../component.ts";

/** Turns the suffix that ends each word into a space, but for the last token's. */
export function bpeDecoder(component: Component): Decoder {
  const suffix = textAt(component.suffix, "the suffix of BPEDecoder");
  return (tokens) =>
    tokens.map((token, i) => token.replaceAll(suffix, i + 1 < tokens.length ? " " : ""));
}
