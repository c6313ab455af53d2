import type { Tokenizer } from "@pairmill/core";
import { droppedBy } from "@pairmill/core/internal";
import { type Notice, warning } from "../../corpus/files/notice.ts";

/** A warning if encoding has left out any text so far. */
export function droppedTextWarnings(tokenizer: Tokenizer, name = "the tokenizer"): Notice[] {
  const dropped = droppedBy(tokenizer);
  if (dropped === undefined) return [];
  const message = `${name} has no id for some of the text, such as the ${dropped}`;
  return [warning(`${message}, and leaves that out as Hugging Face does`)];
}
