import type { ListOptions } from "../storage.ts";

/** For a flat listing of `top`: gives the skipped folder that a location lies in, if there is one. */
export function skippedFolders(
  top: string,
  skip: ListOptions["skip"],
): (location: string) => string | undefined {
  const isSkipped = new Map<string, boolean>();
  return (location) => {
    let end = location.indexOf("/", top.length + 1);
    for (; end >= 0; end = location.indexOf("/", end + 1)) {
      const folder = location.slice(0, end);
      if (!isSkipped.has(folder)) isSkipped.set(folder, skip?.(folder) ?? false);
      if (isSkipped.get(folder)) return folder;
    }
    return undefined;
  };
}
