// A rank's word to its leader: a small file in the checkpoint, which it rewrites as it works.
// Reports say whom to wait for. What has been counted, only the counts files say.
import {
  isObject,
  joinLocation,
  keyOf,
  type Launch,
  laterVersion,
  nameOf,
  readWhole,
  type StoredFile,
  storageFor,
} from "@pairmill/stream/internal";
import { type Failure, failureOf, isOutcome, type Outcome, parseObject } from "../outcome.ts";

const VERSION = 1;
const NAME = /^([0-9a-f]{24})-(\d+)\.json$/;

export interface Report extends Outcome {
  launch: Launch;
  state: "counting" | "done" | "failed";
  /** Of its share's stored bytes. */
  doneBytes: number;
  failure?: Failure;
}

/** A report as a listing shows it. */
export interface Posted extends StoredFile {
  /** The hash of its launch. */
  key: string;
  rank: number;
}

const folderIn = (checkpoint: string): string => joinLocation(checkpoint, "ranks");

export async function postReport(checkpoint: string, rank: number, report: Report): Promise<void> {
  const location = joinLocation(folderIn(checkpoint), `${keyOf(report.launch)}-${rank}.json`);
  // The time makes each one news, where a file's version is a hash of its content.
  const json = JSON.stringify({ version: VERSION, writtenAt: new Date(), ...report });
  await storageFor(location).put(location, [Buffer.from(json)], { durable: false });
}

export async function listReports(checkpoint: string): Promise<Posted[]> {
  const files = await storageFor(checkpoint).list(folderIn(checkpoint));
  return files.flatMap((file) => {
    const match = NAME.exec(nameOf(file.location));
    return match ? [{ ...file, key: match[1], rank: Number(match[2]) }] : [];
  });
}

/**
 * Undefined if it has gone or cannot be understood, which is as if its rank had said nothing. One
 * of a later version is taken for a failure in the reader's own launch.
 */
export async function readReport(
  { location, rank }: Pick<Posted, "location" | "rank">,
  launch: Launch,
): Promise<Report | undefined> {
  const bytes = await readWhole(storageFor(location).get(location)).catch(() => "");
  const report = parseObject(String(bytes));
  const version = Number(report?.version);
  if (version > VERSION) {
    const failure = failureOf(laterVersion("its report is", version, VERSION));
    const outcome = { node: `rank ${rank}`, freshBytes: 0, spans: [] };
    return { ...outcome, launch, state: "failed", doneBytes: 0, failure };
  }
  if (report?.version !== VERSION || !isObject(report.launch)) return undefined;
  const hasState =
    report.state === "failed" ? isObject(report.failure) : Number.isFinite(report.doneBytes);
  return hasState && isOutcome(report) ? (report as unknown as Report) : undefined;
}

export async function removeReport({ location }: Posted): Promise<void> {
  await storageFor(location)
    .delete(location)
    .catch(() => undefined);
}
