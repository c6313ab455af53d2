import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { putTogether } from "../../storage/put-together.ts";
import type { Resources } from "../run/resources.ts";
import { DocumentEnds } from "./document-ends.ts";
import type { IdChunk } from "./id-stream.ts";
import type { Companion, IdFile, Layout } from "./layouts/layout.ts";

/** Writes a file of ids with its layout's companions and any others. None appears before all can. */
export async function writeIdFile(
  chunks: AsyncIterable<IdChunk>,
  target: Pick<IdFile, "location" | "dtype" | "tokenizerSha256">,
  layout: Layout,
  others: Companion[],
  resources: Resources,
): Promise<IdFile> {
  const documentEnds = new DocumentEnds(resources);
  const file: IdFile = { ...target, tokens: 0, documents: 0, ends: () => documentEnds.read() };
  const header = layout.header?.(file);

  async function* content(): AsyncGenerator<Uint8Array> {
    if (header) yield header;
    for await (const { ids, ends, offset } of chunks) {
      await documentEnds.add(ends, file.tokens - offset);
      file.tokens += ids.length;
      file.documents += ends.length;
      if (layout.maxTokens && file.tokens > layout.maxTokens) throw tooMany(file, layout.maxTokens);
      yield new Uint8Array(ids.buffer, ids.byteOffset, ids.byteLength);
    }
  }

  async function* contentOf(companion: Companion): AsyncGenerator<Uint8Array> {
    yield* companion.content(file);
  }

  const finalStart = header && ((): Uint8Array => layout.header?.(file) ?? header);
  await putTogether([
    { location: file.location, content: content(), finalStart },
    ...[...layout.companions(file.location), ...others].map((companion) => ({
      location: companion.location,
      content: contentOf(companion),
    })),
  ]);
  await documentEnds.discard();
  return file;
}

function tooMany({ location }: IdFile, maxTokens: number): PairmillError {
  const message = `${showLocation(location)} cannot hold over ${formatCount(maxTokens)} ids in this layout`;
  return new PairmillError("LIMIT_EXCEEDED", message, { hint: "pass `fileTokens: 100000000`" });
}
