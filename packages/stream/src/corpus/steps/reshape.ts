// The steps that change a document's text.
import { isContinuation, OffsetList } from "@pairmill/core/internal";
import { ADD_ENDS } from "../formats/text/document-ends.ts";
import { type Apply, startOf, textOf } from "./documents.ts";
import type { StepOf } from "./step.ts";

export function replace(step: StepOf<"replace">): Apply {
  const regex = new RegExp(step.regex, `${step.flags}g`);
  return (documents, out) => {
    for (let index = 0; index < documents.ends.length; index++) {
      const text = textOf(documents, index);
      const replaced = text.replace(regex, step.with);
      if (replaced === text) out.keep(index);
      else out.put(index, replaced);
    }
  };
}

/** Never inside a character. */
export function truncate({ unit, length }: StepOf<"truncate">): Apply {
  return (documents, out) => {
    const { bytes, ends } = documents;
    for (let index = 0; index < ends.length; index++) {
      const [start, end] = [startOf(documents, index), ends[index]];
      let at = Math.min(end, start + length);
      if (unit === "bytes") while (at < end && isContinuation(bytes[at])) at--;
      else if (at < end) {
        let chars = 0;
        for (at = start; at < end && (isContinuation(bytes[at]) || chars++ < length); ) at++;
      }
      out.keepBytes(index, start, at);
    }
  };
}

/** By the same rules as `documents`. */
export function split({ into }: StepOf<"split">): Apply {
  const ends = new OffsetList();
  return (documents, out) => {
    for (let index = 0; index < documents.ends.length; index++) {
      let start = startOf(documents, index);
      ends.length = 0;
      ADD_ENDS[into](documents.bytes, start, documents.ends[index], ends, false);
      for (let part = 0; part < ends.length; start = ends.items[part++]) {
        out.keepBytes(index, start, ends.items[part], part + 1);
      }
    }
  };
}
