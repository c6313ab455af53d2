import { PairmillError } from "@pairmill/core";
import type { Content, PutOptions } from "../storage.ts";
import { parseLocation, type S3Object } from "./address.ts";
import { explain, Fault } from "./fault.ts";
import { ask } from "./request.ts";
import { textOf } from "./xml.ts";

const FIRST_PART_BYTES = 8 * 1024 * 1024;
/** An upload has at most 10,000 parts, so they grow: the last ones bring it past 5 TB. */
const PARTS_OF_A_SIZE = 1000;
const ABORT_MS = 5000;

export async function put(
  location: string,
  content: Content,
  { signal, finalStart }: PutOptions = {},
): Promise<void> {
  const object = parseLocation(location);
  // Without a key, the request would make a bucket.
  if (object.key === "") {
    throw new PairmillError("WRITE_FAILED", `cannot write ${location}: it is a bucket`, {
      hint: "name a file in it",
    });
  }
  const parts = partsOf(content, signal);
  try {
    const first = (await parts.next()).value as Uint8Array;
    if (first.length >= FIRST_PART_BYTES) {
      await putInParts(object, first, parts, { signal, finalStart });
    } else {
      if (finalStart) first.set(finalStart());
      await ask(object, { method: "PUT", body: first, signal });
    }
  } catch (error) {
    throw explain("write", location, error);
  } finally {
    await parts.return(undefined);
  }
}

/** The last part is short, and may be empty. */
async function* partsOf(content: Content, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  let [count, length, size] = [0, 0, FIRST_PART_BYTES];
  const pieces: Uint8Array[] = [];
  for await (const chunk of content) {
    signal?.throwIfAborted();
    for (let at = 0; at < chunk.length; ) {
      const piece = new Uint8Array(chunk.subarray(at, at + size - length));
      pieces.push(piece);
      at += piece.length;
      length += piece.length;
      if (length < size) continue;
      yield Buffer.concat(pieces.splice(0));
      length = 0;
      if (++count % PARTS_OF_A_SIZE === 0) size *= 2;
    }
  }
  yield Buffer.concat(pieces.splice(0));
}

/** The object appears only when the upload is completed. A part is sent while the next is made. */
async function putInParts(
  object: S3Object,
  first: Uint8Array,
  rest: AsyncIterable<Uint8Array>,
  { signal, finalStart }: PutOptions,
): Promise<void> {
  const start = { method: "POST", query: { uploads: "" }, signal } as const;
  const { xml } = await ask(object, start, "InitiateMultipartUploadResult");
  const uploadId = xml && textOf(xml, "UploadId");
  if (!uploadId) throw new Fault(200, "without the name of the upload");

  const sent: string[] = [];
  let sending: Promise<void> = Promise.resolve();
  const send = (body: Uint8Array, index = sent.length): void => {
    const partNumber = String(index + 1);
    const query = { partNumber, uploadId };
    sending = ask(object, { method: "PUT", query, body, signal }).then(({ headers: { etag } }) => {
      sent[index] = `<Part><PartNumber>${partNumber}</PartNumber><ETag>${etag}</ETag></Part>`;
    });
    // Its failure is met when it is awaited, after the next part is made.
    sending.catch(() => {});
  };
  try {
    send(first);
    for await (const part of rest) {
      await sending;
      if (part.length > 0) send(part);
    }
    await sending;
    if (finalStart) {
      // A part that is sent again replaces the earlier one.
      first.set(finalStart());
      send(first, 0);
      await sending;
    }
    const body = Buffer.from(`<CompleteMultipartUpload>${sent.join("")}</CompleteMultipartUpload>`);
    const finish = { method: "POST", query: { uploadId }, body, signal } as const;
    await ask(object, finish, "CompleteMultipartUploadResult");
  } catch (error) {
    // Parts are paid for until they are deleted. The first failure is the one to report.
    await sending.catch(() => {});
    const soon = AbortSignal.timeout(ABORT_MS);
    await ask(object, { method: "DELETE", query: { uploadId }, signal: soon }).catch(() => {});
    throw error;
  }
}
