// What a pass over the corpus is to count; docs/formats.md describes the file. It is too large to go
// in a job, so it lies beside the job's counts, and the job holds its hash.
import { createHash } from "node:crypto";
import { PairmillError } from "@pairmill/core";
import type { TextPass } from "@pairmill/core/internal";
import { Folder } from "../../storage/folder.ts";
import { laterVersion } from "../../storage/later-version.ts";
import { showLocation } from "../../storage/location.ts";
import type { JobPass } from "../run/job.ts";

const VERSION = 1;

const hashOf = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

/** How a job names the pass, and a function that puts its file in a job's folder. */
export function passFile(pass: TextPass): {
  name: JobPass;
  writeTo(folder: Folder): Promise<void>;
} {
  const { tokens, bucketBits, chars, merges, keptBuckets } = pass;
  const text = JSON.stringify({ version: VERSION, tokens, bucketBits, chars, merges, keptBuckets });
  const hash = hashOf(text);
  return {
    name: { hash, tokens, bucketBits },
    writeTo: (folder) => folder.write(`${hash}.pass`, text),
  };
}

export async function readPass(folderLocation: string, { hash }: JobPass): Promise<TextPass> {
  const folder = new Folder(folderLocation);
  const location = folder.locationOf(`${hash}.pass`);
  const shown = showLocation(location);
  const hint = "run the command again";
  if (!(await folder.stat(location))) {
    const error = new PairmillError("READ_FAILED", `${shown} was removed while in use`, { hint });
    throw Object.assign(error, { reason: "vanished" });
  }
  const bytes = await folder.read(location);
  if (hashOf(bytes) !== hash)
    throw new PairmillError("CORRUPT_FILE", `${shown} is damaged`, { hint });
  const { version, ...pass }: TextPass & { version: number } = JSON.parse(bytes.toString());
  if (version > VERSION) throw laterVersion(`${shown} is a pass file`, version, VERSION);
  return pass;
}
