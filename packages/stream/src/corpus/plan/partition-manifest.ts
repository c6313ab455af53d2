import { laterVersion } from "../../storage/later-version.ts";
import { showLocation } from "../../storage/location.ts";

/** The first members of the manifest that lies beside the parts of a partition. */
export const MANIFEST_HEAD = { format: "pairmill-partition", version: 1 } as const;

const START = new RegExp(
  String.raw`^\s*\{\s*"format":\s*"${MANIFEST_HEAD.format}",\s*"version":\s*(\d+)`,
);
const START_BYTES = 128;

/** Whether a file that starts so is one. A later version is refused: its parts may be misread. */
export function isManifest(head: Buffer, location: string): boolean {
  const match = START.exec(head.toString("latin1", 0, START_BYTES));
  if (!match) return false;
  const version = Number(match[1]);
  if (version <= MANIFEST_HEAD.version) return true;
  const subject = `${showLocation(location)} describes a partition`;
  throw laterVersion(subject, version, MANIFEST_HEAD.version);
}
