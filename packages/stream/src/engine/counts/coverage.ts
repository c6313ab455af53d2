// How the coverage of saved counts files relates to a run's inputs, and to each other.
import type { InputFile } from "../../corpus/files/input-file.ts";
import { nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type CountsFile, type Coverage, layoutOf } from "./info.ts";

/** Finds the index of the input that a coverage belongs to; -1 if it has changed or is absent. */
export function matcher(inputs: readonly InputFile[], byPath = false): (cover: Coverage) => number {
  const indexes = new Map(
    inputs.map((file, index) => {
      const where =
        file.fingerprint === undefined
          ? [file.location, file.version]
          : [file.path, file.fingerprint];
      return [JSON.stringify([...where, file.size, layoutOf(file)]), index];
    }),
  );
  return (cover) => {
    const where =
      cover.location === undefined
        ? [cover.path, cover.fingerprint]
        : [cover.location, cover.version];
    const index = indexes.get(JSON.stringify([...where, cover.size, cover.layout])) ?? -1;
    return byPath && inputs[index]?.path !== cover.path ? -1 : index;
  };
}

/** Whether a file that it covers has changed or gone. If not, it may be another corpus's. */
export async function isOutdated({ covers }: CountsFile): Promise<boolean> {
  for (const { location, version, size } of covers) {
    // Asking a remote store needs credentials that this run may not have.
    const now =
      location &&
      (await (async () => storageFor(location).list(location))().catch(() => undefined));
    // A format may add to the listed version, as SQLite does for its log.
    const listed = version?.split("+")[0];
    if (now && (now[0]?.version.split("+")[0] !== listed || now[0]?.size !== size)) return true;
  }
  return false;
}

/** Groups files by run, since one run's files do not overlap. The run with the most text is first. */
export function bestFirst(files: CountsFile[]): CountsFile[] {
  const runOf = (file: CountsFile): string => nameOf(file.location).slice(0, 8);
  const runBytes = new Map<string, number>();
  for (const file of files)
    runBytes.set(runOf(file), (runBytes.get(runOf(file)) ?? 0) + file.totals.bytes);
  const reach = (file: CountsFile): number => runBytes.get(runOf(file)) ?? 0;
  return files.sort(
    (a, b) =>
      reach(b) - reach(a) ||
      (runOf(a) === runOf(b) ? b.totals.bytes - a.totals.bytes : runOf(a) < runOf(b) ? -1 : 1),
  );
}
