// An archive is read as its unpacked folder would be. Its members are listed while planning, unless
// that means unpacking a long tar whose start looks like no dataset. Such a one is checked as it ends.

import { posix } from "node:path";
import { invalidOption } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { Member } from "../archives/archive.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { CARD_SETTINGS, isCardName, isSystemName } from "../files/file-kinds.ts";
import type { Choice, FoundFile } from "../files/find-files.ts";
import type { Declared } from "../files/input-file.ts";
import { examplesOf, LeftOut, type LeftOutKind } from "../files/left-out.ts";
import type { Notice } from "../files/notice.ts";
import { type Range, unite } from "../files/ranges.ts";
import { byNames } from "./by-names.ts";
import { isDataName } from "./data-files.ts";
import { ALL, asksNothing, type Report } from "./dataset.ts";
import { chosenFiles } from "./dataset-files.ts";
import { namesSplit, usualName } from "./split-names.ts";
import { MAX_METADATA_BYTES, only, subtree, type Tree, without } from "./tree.ts";

/** What planning found in an archive. */
export interface MemberChoice {
  /** Absent if `clutterKind` alone makes the same choice. */
  members?: Range[];
  declared?: Declared;
  notes: Notice[];
}

const HIDDEN = /(^|\/)(\.(?!\.?\/)|__MACOSX\/)/;
const METADATA = /(^|\/)(README\.md|\.huggingface\.yaml|(state|dataset_dict)\.json|refs\/main)$/;
/** How far into a tar a sign of a dataset is looked for. */
const PEEK_BYTES = 1024 * 1024;
const MAX_NAMES_CHECKED = 20_000;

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
  const isSign = (path: string): boolean =>
    isCardName(path) || METADATA.test(path) || (!takesAll && namesSplit(path));
  let mustList = !choices.every(asksNothing);
  let [passedBytes, room] = [0, MAX_METADATA_BYTES];
  const paths: string[] = [];
  const all = new Map<string, FoundFile>();
  for await (const member of listing) {
    const path = pathOf(member);
    mustList ||= member.isIndexed || isSign(path);
    passedBytes += member.size;
    if (!mustList && passedBytes > PEEK_BYTES) return { notes: [] };
    const content = METADATA.test(path) ? await metadataOf(member, room) : undefined;
    room -= content?.length ?? 0;
    paths.push(path);
    all.set(path, { ...asFile(location, path, member.size), content });
  }

  const report: Report = { leftOut: new LeftOut(), notes: [], datasets: [] };
  const isHidden = (path: string): boolean =>
    HIDDEN.test(posix.basename(path) === CARD_SETTINGS ? `${posix.dirname(path)}/x` : path);
  const shown = without(all, isHidden, "hidden", report.leftOut);
  const tree = without(shown, (path) => clutterKind(path) === "system", "system", report.leftOut);
  const [folder, files] = belowWrapping(location, tree);
  const chosen = await chosenFiles(folder, files, choices, report);
  const locations = new Set(chosen.map((file) => file.location));
  const isRead = (path: string): boolean => locations.has(`${location}/${path}`);
  // Then the file's details stay as they were in earlier releases, and its saved counts valid.
  const isUsual = paths.every((path) => {
    const kind = clutterKind(path);
    return kind !== "system" && !namesSplit(path) && isRead(path) === (kind === undefined);
  });
  const { declared } = chosen[0] ?? {};
  if (isUsual) return { declared, notes: report.notes };
  const members = unite(paths.flatMap((path, i): Range[] => (isRead(path) ? [[i, i + 1]] : [])));
  return { members, declared, notes: [...report.notes, ...report.leftOut.notes()] };
}

/** The names in an archive that was not listed first, to tell whether reading it all was right. */
export class MembersSeen {
  readonly #location: string;
  readonly #tree = new Map<string, FoundFile>();

  constructor(location: string) {
    this.#location = location;
  }

  add(path: string, size: number): void {
    const room = (namesSplit(path) ? 2 : 1) * MAX_NAMES_CHECKED;
    if (this.#tree.size < room) this.#tree.set(path, asFile(this.#location, path, size));
  }

  /** Throws if the unpacked folder would have given only its `train` split. */
  check(): Notice[] {
    const report: Report = { leftOut: new LeftOut(), notes: [], datasets: [] };
    const read = only(this.#tree, (path) => clutterKind(path) === undefined);
    if (![...read.keys()].some(namesSplit)) return [];
    const chosen = byNames(this.#location, read, false, { subset: null, split: null }, report);
    const locations = new Set(chosen.map((file) => file.location));
    const others = [...only(read, isDataName).values()]
      .map((file) => file.location)
      .filter((location) => !locations.has(location));
    if (others.length === 0) return report.notes;
    throw invalidOption(
      `${showLocation(this.#location)} turned out to hold more than a "train" split: ${examplesOf(others)}`,
      'to read one split, unpack the archive; to read it all, pass `split: "all"`',
    );
  }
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

function asFile(archive: string, path: string, size: number): FoundFile {
  return { location: `${archive}/${path}`, size, version: "", modifiedMs: 0, isNamed: false };
}
