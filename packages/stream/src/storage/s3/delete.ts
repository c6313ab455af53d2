import { parseLocation } from "./address.ts";
import { explain, hasStatus } from "./fault.ts";
import { ask } from "./request.ts";

export async function deleteObject(location: string): Promise<void> {
  const object = parseLocation(location);
  // Without a key, the request would delete the bucket.
  if (object.key === "") return;
  try {
    await ask(object, { method: "DELETE" });
  } catch (error) {
    if (!hasStatus(error, 404)) throw explain("delete", location, error);
  }
}
