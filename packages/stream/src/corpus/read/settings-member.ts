import { Readable } from "node:stream";
import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { wholeOf } from "../bytes/byte-reader.ts";
import type { ReadNeeds } from "../documents/corpus-batch.ts";
import { Findings } from "../documents/findings.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { ByteStream } from "../documents/reader.ts";
import { loadReader } from "../formats/formats.ts";

/** In an archive of source code, a small JSON object is text unless it reads as a record. */
export async function recordOrText<Stream extends ByteStream & { format: string }>(
  stream: Stream,
  size: number,
  settings: ReadSettings,
  needs: ReadNeeds,
): Promise<Stream> {
  const head = Buffer.from(stream.head);
  const content = await wholeOf(stream.chunks, size);
  const again = (): Stream => ({ ...stream, head, chunks: Readable.from([Buffer.from(content)]) });
  const reader = await loadReader(stream.format);
  try {
    const trial = { ...again(), findings: new Findings() };
    await Readable.from(reader.readStream(trial, settings, needs)).toArray();
    return again();
  } catch (error) {
    if (!(error instanceof PairmillError)) throw error;
    stream.findings.addNote(`Reading ${showLocation(stream.location)} as text`);
    return { ...again(), format: "text" };
  }
}
