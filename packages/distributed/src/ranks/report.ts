// A rank's heartbeat is a report: a small file in the checkpoint, which it rewrites as it works.
// Reports only say which ranks to wait for. What has been counted is known from the counts files.
import {
  type Folder,
  type FolderFile,
  keyOf,
  type Launch,
  laterVersion,
} from "@pairmill/stream/internal";
import { type Failure, failureOf, isOutcome, type Outcome, parseObject } from "../outcome.ts";

const VERSION = 1;
const NAME = /^([0-9a-f]{24})-(\d+)\.json$/;

export interface Report extends Outcome {
  launch: Launch;
  state: "counting" | "done" | "failed";
  /** The stored bytes of its share that are counted. */
  doneBytes: number;
  failure?: Failure;
}

export interface ReportFile extends FolderFile {
  /** The hash of its launch. */
  key: string;
  rank: number;
}

export function writeReport(folder: Folder, rank: number, report: Report): Promise<void> {
  // The time makes each report differ, for stores in which a file's version is its hash.
  const json = JSON.stringify({ version: VERSION, writtenAt: new Date(), ...report });
  return folder.write(`${keyOf(report.launch)}-${rank}.json`, json, { durable: false });
}

export async function listReports(folder: Folder): Promise<ReportFile[]> {
  const files = await folder.list(NAME);
  return files.map((file) => ({ ...file, key: file.match[1], rank: Number(file.match[2]) }));
}

/**
 * A report that is gone or invalid gives undefined, like a missed heartbeat. A report of a later
 * version is read as a failure of its rank in the reader's own launch.
 */
export async function readReport(
  folder: Folder,
  { location, rank }: Pick<ReportFile, "location" | "rank">,
  launch: Launch,
): Promise<Report | undefined> {
  const report = parseObject(String(await folder.read(location).catch(() => "")));
  const version = Number(report.version);
  if (version > VERSION) {
    const failure = failureOf(laterVersion("its report is", version, VERSION));
    const outcome = { node: `rank ${rank}`, freshBytes: 0, spans: [] };
    return { ...outcome, launch, state: "failed", doneBytes: 0, failure };
  }
  if (report.version !== VERSION || !(report.launch instanceof Object)) return undefined;
  const hasState =
    report.state === "failed"
      ? report.failure instanceof Object
      : Number.isFinite(report.doneBytes);
  return hasState && isOutcome(report) ? (report as unknown as Report) : undefined;
}
