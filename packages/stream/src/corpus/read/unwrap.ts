import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import type { Archive, Member } from "../archives/archive.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";
import { withHead } from "../bytes/head.ts";
import type { FileToRead } from "../bytes/stored-bytes.ts";
import type { OnWindow } from "../compression/codec.ts";
import { clutterKind, type MemberChoice, pathOf } from "../datasets/archive-members.ts";
import { ALL } from "../datasets/dataset.ts";
import { UnlistedArchive } from "../datasets/unlisted-archive.ts";
import type { ReadNeeds } from "../documents/corpus-batch.ts";
import type { Findings } from "../documents/findings.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { ByteStream } from "../documents/reader.ts";
import { charge } from "../documents/room.ts";
import { withoutCompressionSuffix } from "../files/file-kinds.ts";
import type { Declared, MemberPlan } from "../files/input-file.ts";
import { overlap } from "../files/ranges.ts";
import { holdsSettings } from "../files/source-tree.ts";
import { detectFormat } from "../formats/formats.ts";
import { isBinary } from "../formats/text/invalid-text.ts";
import { recordOrText } from "./settings-member.ts";
import { detectWrapper } from "./wrappers.ts";

/** OpenWebText, a compressed archive of compressed archives, has four. */
const MAX_WRAPPERS = 8;
/** That of `zstd -19`, which any reader's allowance holds. */
const USUAL_WINDOW_BYTES = 2 ** 23;

/** Bytes that may still be compressed, or be an archive. */
export interface Source {
  location: string;
  chunks: AsyncIterable<Uint8Array>;
  /** The same bytes, if they can be seeked. */
  file?: FileToRead;
  onRead?: Archive["onRead"];
  /** The layers that were taken off to get here, outermost first. */
  wrappers?: string[];
  /** What their decoders hold in memory. */
  heldBytes?: number;
  isMember?: boolean;
  declared?: Declared;
  /** The size of a member that lies in a tree of source code. */
  sizeInSourceTree?: number;
  /** Asked, once the source turns out to be an archive, which of its members to read. */
  choose?(): Promise<Omit<MemberChoice, "notes">>;
}

export interface Unwrapped extends ByteStream, Required<Pick<Source, "wrappers" | "heldBytes">> {
  format: string;
}

interface Unwrapping {
  settings: ReadSettings;
  needs: ReadNeeds;
  findings: Findings;
}

/** The files in a stream: itself, or what its compression and archives hold. One at a time. */
export function unwrap(source: Source, context: Unwrapping): AsyncIterable<Unwrapped> {
  const {
    location,
    file,
    isMember,
    declared,
    choose,
    wrappers: around = [],
    heldBytes = 0,
  } = source;
  const { settings, needs, findings } = context;
  return withHead(source.chunks, async function* (head, chunks) {
    const wrapper = detectWrapper(head);
    if (!wrapper) {
      if (around.length === 0 && lostItsStart(head, location)) {
        throw corruptFile(showLocation(location), "it does not start as a file of that name must");
      }
      const format =
        settings.format ?? (declared?.recordsAt ? "json" : detectFormat(head, location));
      // No glob can reach into an archive to leave out its pictures.
      if (isMember && format === "text" && isBinary(head, settings)) {
        findings.leftOut.add(location, "binary");
      } else {
        const stream = { location, head, chunks, file, declared, findings };
        const found = { ...stream, format, wrappers: around, heldBytes };
        const size = source.sizeInSourceTree ?? Number.POSITIVE_INFINITY;
        const mayBeText =
          settings.format === null &&
          format.startsWith("json") &&
          holdsSettings({ location, size }, Buffer.from(head));
        yield mayBeText ? await recordOrText(found, size, settings, needs) : found;
      }
      return;
    }
    if (around.length === MAX_WRAPPERS) throw tooDeep(location);
    const layer = await wrapper.load();
    const inner = { wrappers: [...around, wrapper.name], heldBytes, isMember };
    if ("decompress" in layer) {
      inner.heldBytes += layer.heldBytes?.(head) ?? 0;
      const decoded = layer.decompress(chunks, location, windowCheck(location, needs));
      return yield* unwrap({ ...inner, location, chunks: decoded, declared, choose }, context);
    }
    const archive = {
      ...needs,
      location,
      chunks,
      file,
      onRead: source.onRead,
    };
    const choice = await choose?.();
    const plan = choice?.plan ?? unplanned(settings);
    const ofMembers = { ...inner, declared: choice?.declared ?? declared, isMember: true };
    for await (const member of textMembers(location, layer.members(archive), plan, findings)) {
      yield* unwrap({ ...ofMembers, ...member }, context);
    }
  });
}

/** Planning saw the first window of a file, and the reader has an allowance for that one. */
function windowCheck(location: string, { room, readerBytes = 0 }: ReadNeeds): OnWindow {
  const allowed = Math.max(USUAL_WINDOW_BYTES, readerBytes) + (room?.bytes ?? 0);
  return (filledBytes, windowBytes) => {
    if (filledBytes <= allowed) return;
    const subject = `${showLocation(location)}: its window for decompressing`;
    charge(room, windowBytes, subject, "compress it with a smaller window");
  };
}

/** What is wanted of an archive in a pipe or in another archive, which planning cannot look into. */
function unplanned({ split }: ReadSettings): MemberPlan {
  return { choices: [{ subset: null, split: [split].flat().includes(ALL) ? ALL : null }] };
}

/** The members to read: those that planning chose, or else all but the usual clutter. */
async function* textMembers(
  archive: string,
  members: AsyncIterable<Member>,
  { members: chosen, choices, isSourceTree }: MemberPlan,
  findings: Findings,
): AsyncGenerator<Pick<Source, "location" | "chunks" | "sizeInSourceTree">> {
  const unlisted = choices && new UnlistedArchive(archive, choices);
  let index = 0;
  for await (const member of members) {
    const [path, { size, chunks }] = [pathOf(member), member];
    if (chosen && !overlap([[index, ++index]], chosen)) continue;
    const location = `${archive}/${path}`;
    const kind = chosen ? undefined : clutterKind(path);
    if (kind === "card" && chunks && (await unlisted?.hold(path, size, chunks))) continue;
    if (kind || !chunks) findings.leftOut.add(location, kind ?? "member link");
    else if (size === 0) findings.leftOut.add(location, "empty");
    else {
      unlisted?.add(path, size);
      const isSource = isSourceTree || (/\.json$/i.test(path) && unlisted?.looksLikeSource());
      yield { location, chunks, ...(isSource && { sizeInSourceTree: size }) };
    }
  }
  for (const { location, content } of (await unlisted?.finish(findings)) ?? []) {
    yield { location, chunks: Readable.from([content]) };
  }
}

/** Named as packed, with no magic number, and not the text of a download that was unpacked. */
export function lostItsStart(head: Uint8Array, location: string): boolean {
  const name = withoutCompressionSuffix(location);
  if (name === location && !/\.(tar|tgz|zip)$/i.test(name)) return false;
  return head.length < 6 || head.includes(0) || (head.length < 16 && !isUtf8(head));
}

function tooDeep(location: string): PairmillError {
  const problem = `lies in more than ${MAX_WRAPPERS} layers of archives and compression`;
  return new PairmillError("LIMIT_EXCEEDED", `${showLocation(location)} ${problem}`, {
    hint: "unpack the outer layers",
  });
}
