// Files that an earlier run wrote under the same NAME, and that this one does not replace.
import { isFile } from "../../storage/is-file.ts";
import { folderOf, nameOf, showLocation } from "../../storage/location.ts";
import { setAside } from "../../storage/set-aside.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { Reporter } from "../run/reporter.ts";
import type { TokenFileNames } from "./token-files.ts";

/** The outputs of earlier runs. One file's names are known, so that needs no right to list. */
export async function existingFiles(names: TokenFileNames): Promise<string[]> {
  const own = names.isOneFile ? [...names.withCompanions(names.output), names.description] : [];
  if (names.isOneFile && !(await Promise.all(names.firstNumbered.map(isFile))).includes(true)) {
    return own;
  }
  const skip = (location: string): boolean => !names.matches(location);
  const files = await storageFor(names.output).list(folderOf(names.output), { skip });
  return [...own, ...files.map(({ location }) => location)];
}

/** A reader would take another layout's index for that of the new ids, and cut them wrongly. */
export async function setAsideOtherIndexes(
  names: TokenFileNames,
  ids: string,
  reporter: Reporter,
): Promise<void> {
  for (const index of names.otherCompanions(ids)) {
    if (!(await isFile(index))) continue;
    reporter.say(
      "warning",
      `${showLocation(index)} is the index of ids that were just replaced, so it is now ${nameOf(await setAside(index))}`,
      "delete it, or give the `layout` that wrote it",
    );
  }
}

/** `written` are the files of ids that the description lists. */
export function warnOfLeftovers(
  names: TokenFileNames,
  existing: ReadonlySet<string>,
  written: readonly string[],
  reporter: Reporter,
): void {
  const ours = new Set([names.description, ...written.flatMap((ids) => names.withCompanions(ids))]);
  const stale = [...existing].filter((location) => names.matches(location) && !ours.has(location));
  if (stale.length === 0) return;
  reporter.say(
    "warning",
    `an earlier run left files that are no part of this one: ${showLocation(stale[0])}${stale.length > 1 ? ` and ${stale.length - 1} more` : ""}`,
    "remove them before a trainer reads the folder by a glob",
  );
}
