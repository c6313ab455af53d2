import { PairmillError } from "@pairmill/core";
import { RequestError } from "../remote/request-error.ts";
import { withRetries } from "../remote/retry.ts";
import type { Content, PutOptions } from "../storage.ts";
import { defaultRegion, parseLocation, type S3Object, urlOf } from "./address.ts";
import { currentIdentity } from "./identity.ts";
import { partSizesAt, partsOf } from "./parts.ts";
import { ask } from "./request.ts";
import { explainS3, retrying } from "./s3-error.ts";
import { childText } from "./xml.ts";

const ABORT_MS = 5000;
/** Marks an object with the upload that made it. */
const MARK = "x-amz-meta-pairmill-upload";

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
  let parts: AsyncGenerator<Uint8Array> | undefined;
  try {
    const identity = await withRetries(currentIdentity, retrying(signal));
    const sizeOf = partSizesAt(
      urlOf(object, defaultRegion(identity), {}, identity.endpoint).hostname,
    );
    parts = partsOf(content, sizeOf, signal);
    const first = (await parts.next()).value as Uint8Array;
    if (first.length >= sizeOf(0)) {
      await putInParts(object, first, parts, { signal, finalStart });
    } else {
      if (finalStart) first.set(finalStart());
      await ask(object, { method: "PUT", body: first, signal });
    }
  } catch (error) {
    throw explainS3("write", location, error);
  } finally {
    await parts?.return(undefined);
  }
}

/** The object appears only when the upload is completed. A part is sent while the next is made. */
async function putInParts(
  object: S3Object,
  first: Uint8Array,
  rest: AsyncIterable<Uint8Array>,
  { signal, finalStart }: PutOptions,
): Promise<void> {
  const headers = { [MARK]: crypto.randomUUID() };
  const start = { method: "POST", query: { uploads: "" }, headers, signal } as const;
  const { xml } = await ask(object, start, "InitiateMultipartUploadResult");
  const uploadId = xml && childText(xml, "UploadId");
  if (!uploadId) throw new RequestError(200, "without the name of the upload");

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
    await ask(object, finish, "CompleteMultipartUploadResult").catch(async (error: unknown) => {
      // If only the reply was lost, the next attempt finds the upload gone and the object there.
      const found = await ask(object, { method: "HEAD", signal }).catch(() => undefined);
      if (found?.headers[MARK] !== headers[MARK]) throw error;
    });
  } catch (error) {
    // Parts are paid for until they are deleted. The first failure is the one to report.
    await sending.catch(() => {});
    const soon = AbortSignal.timeout(ABORT_MS);
    await ask(object, { method: "DELETE", query: { uploadId }, signal: soon }).catch(() => {});
    throw error;
  }
}
