import { storageFor } from "./storage-for.ts";

/** A refusal to list counts as absence. */
export async function isFile(location: string): Promise<boolean> {
  const [first] = await storageFor(location).list(location, { skip: () => true, isOptional: true });
  return first?.location === location;
}
