import { isSeekable } from "../../storage/storage.ts";
import { bytesFrom, type FileToRead } from "../bytes/stored-bytes.ts";
import { chooseMembers, type MemberChoice } from "../datasets/archive-members.ts";
import { choicesOf } from "../datasets/dataset.ts";
import type { ReadContext } from "../documents/context.ts";
import type { ReadNeeds } from "../documents/corpus-batch.ts";
import { fieldDetails } from "../documents/field-path.ts";
import { Findings } from "../documents/findings.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { Probe } from "../documents/reader.ts";
import { limitsIn } from "../documents/room.ts";
import type { FoundFile } from "../files/find-files.ts";
import { loadReader } from "../formats/formats.ts";
import { checkedEncoding } from "../formats/text/invalid-text.ts";
import { listArchive } from "./list-archive.ts";
import { type Unwrapped, unwrap } from "./unwrap.ts";

const NEEDS: Omit<ReadNeeds, "bufferBytes"> = {
  cutFor: null,
  places: false,
  fields: [],
  chunkBytes: 16 * 1024,
};

/** What reading takes besides a decoder's window. */
const BUFFER_BYTES = 16 * 1024 * 1024;
/** A window costs memory only as it fills, and no real text is compressed further than this. */
const MAX_RATIO = 256;
/** The least first byte of a byte-order mark of UTF-16. */
const UTF_16_MARK = 0xfe;

/** Surveys a file by reading up to its first record. An archive takes its first member's format. */
export async function surveyStream(
  file: FileToRead & Pick<FoundFile, "choices" | "declared">,
  settings: ReadSettings,
  { tempDir, signal, room }: ReadContext = {},
): Promise<Probe & { format: string }> {
  const needs = { ...NEEDS, ...limitsIn(room), tempDir };
  const findings = new Findings();
  const chunks = bytesFrom(file, 0, NEEDS.chunkBytes, NEEDS.chunkBytes);
  let choice: MemberChoice = { plan: {}, notes: [] };
  const choose = async (): Promise<MemberChoice> => {
    const listing = listArchive(file, needs.bufferBytes, signal);
    choice = await chooseMembers(file.location, listing, file.choices ?? choicesOf(settings));
    return choice;
  };
  const seekable = isSeekable(file) ? file : undefined;
  const source = {
    location: file.location,
    chunks,
    file: seekable,
    declared: file.declared,
    choose,
  };
  for await (const stream of unwrap(source, { settings, needs, findings })) {
    const isUtf8 = settings.encoding === null && stream.head[0] < UTF_16_MARK;
    const textBytes = stream.wrappers.length > 0 ? undefined : (isUtf8 ? 1 : 3) * file.size;
    if (await isEmpty(stream, settings, { ...needs, textBytes })) continue;
    const { format, wrappers, heldBytes, declared } = stream;
    const warnings = findings.takeNotes(false)?.filter(({ type }) => type === "warning") ?? [];
    const [fields = []] = findings.fields.values();
    const revisions = [...findings.revisions];
    return {
      format,
      length: null,
      isEmpty: false,
      notes: [...choice.notes, ...warnings],
      details: {
        ...fieldDetails(fields),
        ...(wrappers.length > 0 && { wrappers }),
        ...(revisions.length > 0 && { revisions }),
        ...(declared && { declared }),
        ...choice.plan,
      },
      ...(heldBytes > 0 && {
        readerBytes: BUFFER_BYTES + Math.min(heldBytes, MAX_RATIO * file.size),
      }),
    };
  }
  return { format: "text", length: null, isEmpty: true };
}

async function isEmpty(
  stream: Unwrapped,
  settings: ReadSettings,
  needs: ReadNeeds,
): Promise<boolean> {
  const { format, head, location } = stream;
  // The first document of a text may be all of it.
  if (format === "text") return head.length === checkedEncoding(head, location, settings).bomBytes;
  for await (const batch of (await loadReader(format)).readStream(stream, settings, needs)) {
    if (batch.bytes.length > 0 || batch.skippedAt.length > 0) return false;
  }
  return true;
}
