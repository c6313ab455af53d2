import { hasStatus } from "../remote/request-error.ts";
import { parseLocation } from "./address.ts";
import { ask } from "./request.ts";
import { explainS3 } from "./s3-error.ts";

export async function deleteObject(location: string): Promise<void> {
  const object = parseLocation(location);
  // Without a key, the request would delete the bucket.
  if (object.key === "") return;
  try {
    await ask(object, { method: "DELETE" });
  } catch (error) {
    if (!hasStatus(error, 404)) throw explainS3("delete", location, error);
  }
}
