// An archive is read as its unpacked folder would be. Its members are listed while planning, unless
// that means unpacking a long tar whose start looks like no dataset: see unlisted-archive.ts.

import { posix } from "node:path";
import type { Member } from "../archives/archive.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { CARD_SETTINGS, isCardName, isSystemName } from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { Choice, Declared, MemberPlan } from "../files/input-file.ts";
import { LeftOut, type LeftOutKind } from "../files/left-out.ts";
import type { Notice } from "../files/notice.ts";
import { type Range, unite } from "../files/ranges.ts";
import { isSourceTree } from "../files/source-tree.ts";
import { ALL, asksNothing, type Report } from "./dataset.ts";
import { chosenFiles } from "./dataset-files.ts";
import { namesSplit, usualName } from "./split-names.ts";
import { MAX_METADATA_BYTES, subtree, type Tree, without } from "./tree.ts";

/** What planning found in an archive. */
export interface MemberChoice {
  plan: MemberPlan;
  declared?: Declared;
  notes: Notice[];
}

const HIDDEN = /(^|\/)(\.(?!\.?\/)|__MACOSX\/)/;
const METADATA = /(^|\/)(README\.md|\.huggingface\.yaml|(state|dataset_dict)\.json|refs\/main)$/;
const JSON_NAME = /\.json$/i;
const RECORDS = /\.(jsonl?|ndjson|[ct]sv|parquet|arrow)\b/i;
/** How far into a tar a sign of a dataset is looked for. */
const PEEK_BYTES = 1024 * 1024;

/** A member's path below its archive. */
export const pathOf = ({ name }: Member): string => name.replace(/^(\.?\/)+/, "");

/** Why a member is left out, where nothing is known of the others. */
export function clutterKind(path: string): LeftOutKind | undefined {
  if (HIDDEN.test(path)) return "hidden";
  if (path.split("/").some(isSystemName)) return "system";
  return isCardName(path) ? "card" : undefined;
}

export async function chooseMembers(
  location: string,
  listing: AsyncIterable<Member & { isIndexed: boolean }>,
  choices: Choice[],
): Promise<MemberChoice> {
  const takesAll = choices.every(({ split }) => split === ALL);
  let mustList = !choices.every(asksNothing);
  let [passedBytes, room] = [0, MAX_METADATA_BYTES];
  const paths: string[] = [];
  const all = new Map<string, FoundFile>();
  for await (const member of listing) {
    const path = pathOf(member);
    const content = METADATA.test(path) ? await metadataOf(member, room) : undefined;
    mustList ||= member.isIndexed || Boolean(content?.length) || (!takesAll && namesSplit(path));
    passedBytes += member.size;
    if (!mustList && passedBytes > PEEK_BYTES) return { plan: { choices }, notes: [] };
    room -= content?.length ?? 0;
    paths.push(path);
    all.set(path, asFile(location, path, member.size, content));
  }

  const report: Report = { leftOut: new LeftOut(), notes: [], datasets: [] };
  const chosen = await chosenMembers(location, all, choices, report);
  // Then the file's details stay as they were in earlier releases, and its saved counts valid.
  // Planning reads only the first member, so it cannot tell that later records read as they did.
  const hasRecords = [...chosen.keys()].some((path, i) => (i > 0 ? RECORDS : JSON_NAME).test(path));
  const isUsual =
    !hasRecords &&
    paths.every((path) => {
      const kind = clutterKind(path);
      return kind !== "system" && !namesSplit(path) && chosen.has(path) === (kind === undefined);
    });
  const [{ declared } = { declared: undefined }] = chosen.values();
  if (isUsual) return { plan: {}, declared, notes: report.notes };
  const members = unite(
    paths.flatMap((path, i): Range[] => (chosen.has(path) ? [[i, i + 1]] : [])),
  );
  const notes = [...report.notes, ...report.leftOut.notes()];
  const plan = { members, ...(isSourceTree([...chosen.values()]) && { isSourceTree: true }) };
  return { plan, declared, notes };
}

/** The members that the unpacked folder would give. */
export async function chosenMembers(
  location: string,
  all: Tree,
  choices: Choice[],
  report: Report,
): Promise<Tree> {
  const isHidden = (path: string): boolean =>
    HIDDEN.test(posix.basename(path) === CARD_SETTINGS ? `${posix.dirname(path)}/x` : path);
  const shown = without(all, isHidden, "hidden", report.leftOut);
  const tree = without(shown, (path) => clutterKind(path) === "system", "system", report.leftOut);
  const chosen = await chosenFiles(...belowWrapping(location, tree), choices, report);
  return new Map(chosen.map((file) => [file.location.slice(location.length + 1), file]));
}

/** Most archives put everything in one folder, which is then the dataset. */
function belowWrapping(location: string, tree: Tree): [string, Tree] {
  const paths = [...tree.keys()];
  const top = /^[^/]+(?=\/)/.exec(paths[0] ?? "")?.[0];
  const isPart = top === undefined || top === "data" || top === ".." || usualSplit(top);
  if (isPart || !paths.every((path) => path.startsWith(`${top}/`))) return [location, tree];
  return [`${location}/${top}`, subtree(tree, top)];
}

const usualSplit = (name: string): boolean => /^(train|validation|test)$/.test(usualName(name));

/** Only a README that starts with YAML matters, and a tree of source code has many others. */
async function metadataOf({ name, chunks }: Member, room: number): Promise<Buffer> {
  if (!chunks) return Buffer.alloc(0);
  const source = new ByteReader(chunks);
  const matters = !name.endsWith(".md") || (await source.peek(16)).includes("-");
  const content = Buffer.from(await source.peek(matters ? room : 0));
  await source.close();
  return content;
}

/** A member cannot be opened later, so one with no `content` reads as empty. */
export function asFile(
  archive: string,
  path: string,
  size: number,
  content: Buffer = NOTHING,
): FoundFile {
  const location = `${archive}/${path}`;
  return { location, size, version: "", modifiedMs: 0, isNamed: false, content };
}

const NOTHING = Buffer.alloc(0);
