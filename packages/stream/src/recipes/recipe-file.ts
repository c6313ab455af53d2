import { createReadStream } from "node:fs";
import { dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { resolveLocation, showLocation } from "../storage/location.ts";
import type { Keys, RecipeDocument } from "./check.ts";

const MAX_RECIPE_BYTES = 2 ** 22;

/** Reads a recipe file, and remembers its lines. JSON is YAML too. */
export async function readRecipeFile(path: string): Promise<RecipeDocument> {
  const location = resolveLocation(path);
  const name = showLocation(location);
  const refuse = (problem: string, cause?: unknown): PairmillError =>
    new PairmillError("INVALID_OPTION", problem, {
      hint: "a recipe is a YAML or JSON file with a list of nodes",
      cause,
    });
  const bytes = await buffer(createReadStream(location, { end: MAX_RECIPE_BYTES })).catch(
    (cause: NodeJS.ErrnoException) => {
      const isMissing = cause.code === "ENOENT";
      throw new PairmillError(
        isMissing ? "INPUT_NOT_FOUND" : "READ_FAILED",
        isMissing ? `${name} does not exist` : `cannot read ${name}: ${cause.message}`,
        { hint: "name a YAML or JSON file on this machine", cause },
      );
    },
  );
  if (bytes.length > MAX_RECIPE_BYTES) throw refuse(`${name} is too large for a recipe`);

  const lineCounter = new LineCounter();
  const document = parseDocument(bytes.toString(), {
    lineCounter,
    merge: true,
    prettyErrors: false,
  });
  const at = (offset: number): string => `${name}, line ${lineCounter.linePos(offset).line || 1}`;
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw refuse(`${at(fault.pos[0])}: ${fault.message}`, fault);

  /** As deep as the keys lead: to the key of a mapping's member, or the start of a list's. */
  function placeOf(keys: Keys): string {
    let [node, offset]: [unknown, number] = [document.contents, document.contents?.range[0] ?? 0];
    for (const key of keys) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const mark = pair?.key ?? node;
      if (isNode(mark) && mark.range) offset = mark.range[0];
    }
    return at(offset);
  }
  try {
    return { value: document.toJS(), folder: dirname(location), placeOf };
  } catch (cause) {
    throw refuse(`${name}: ${messageOf(cause)}`, cause);
  }
}
