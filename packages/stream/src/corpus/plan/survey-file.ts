import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { isSeekable } from "../../storage/storage.ts";
import { HEAD_BYTES } from "../bytes/head.ts";
import { copyBytes } from "../bytes/stored-bytes.ts";
import type { ReadContext } from "../documents/context.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { Probe } from "../documents/reader.ts";
import { COUNTS_MAGIC } from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";
import { type InputFile, isPipe } from "../files/input-file.ts";
import type { LeftOutKind } from "../files/left-out.ts";
import { note } from "../files/notice.ts";
import { holdsSettings } from "../files/source-tree.ts";
import { detectFormat, loadReader } from "../formats/formats.ts";
import { surveyStream } from "../read/survey-stream.ts";
import { lostItsStart } from "../read/unwrap.ts";
import { detectWrapper } from "../read/wrappers.ts";
import { startsAsCounts } from "./counts-as-text.ts";
import { isManifest } from "./partition-manifest.ts";

export type SurveyedFile = Omit<InputFile, "path"> & Pick<Probe, "groups" | "notes">;

export const COUNTS_NAME: RegExp = /\.counts(\.tsv)?$/i;
const TSV_NAME = /\.tsv$/i;
/** What a clone of a dataset holds until its large files are fetched. */
const LFS_POINTER = /^version https:\/\/git-lfs\S+\r?\noid /;
/** Dolma keeps the scores of its documents in a tree beside theirs. */
const ATTRIBUTES = /[\\/]attributes[\\/]/;

/** How to read a file, or why not to. A pipe is not touched, as its bytes come only once. */
export async function surveyFile(
  found: FoundFile,
  settings: ReadSettings,
  context: ReadContext = {},
): Promise<SurveyedFile | LeftOutKind> {
  const { location, size, version } = found;
  const file = { location, size, version };
  const asCounts = { ...file, format: "counts", length: null };
  if (settings.format === "counts") return asCounts;
  if (COUNTS_NAME.test(location)) return found.isNamed ? asCounts : "counts";
  if (isPipe(file)) return { ...file, format: settings.format ?? "auto", length: null };
  if (size === 0) return "empty";

  const head = await copyBytes(file, 0, HEAD_BYTES);
  if (COUNTS_MAGIC.every((byte, i) => head[i] === byte)) return found.isNamed ? asCounts : "counts";
  const mayBeCounts =
    TSV_NAME.test(location) && !(settings.format ?? settings.field ?? found.declared);
  if (mayBeCounts && startsAsCounts(head)) {
    const notes = [note(`Reading ${showLocation(location)} as word counts`)];
    return found.isNamed ? { ...asCounts, notes } : "counts";
  }
  if (isManifest(head, location)) return "card";
  if (size < HEAD_BYTES && LFS_POINTER.test(head.toString("latin1"))) {
    const message = `${showLocation(location)} is a Git LFS pointer, not the file that it stands for`;
    throw new PairmillError("CORRUPT_FILE", message, {
      hint: "run `git lfs pull`, or name only the files that were downloaded",
    });
  }
  try {
    const { isEmpty, ...layout } = await surveyContent(found, head, settings, context);
    return isEmpty ? "empty" : { ...file, ...layout };
  } catch (error) {
    if (!(error instanceof PairmillError)) throw error;
    if (settings.format === null && found.isInSourceTree && holdsSettings(found, head)) {
      const textSettings = { ...settings, format: "text" } as const;
      const { isEmpty, ...asText } = await surveyContent(found, head, textSettings, context);
      // A file that is read as a stream would be taken for JSON again.
      if (asText.length !== null) return { ...file, ...asText };
    }
    const hasNoText = error.code === "UNKNOWN_FIELD";
    if (hasNoText && !found.isNamed && ATTRIBUTES.test(location)) return "attributes";
    throw error;
  }
}

async function surveyContent(
  file: FoundFile,
  head: Uint8Array,
  settings: ReadSettings,
  context: ReadContext,
): Promise<Probe & { format: string }> {
  const readStart = (): ReturnType<typeof surveyStream> => surveyStream(file, settings, context);
  if (!isSeekable(file)) return readStart();
  if (detectWrapper(head) || lostItsStart(head, file.location)) return readStart();
  if (file.declared?.recordsAt) return readStart();
  const format = settings.format ?? detectFormat(head, file.location);
  const reader = await loadReader(format);
  return {
    format,
    ...(await (reader.probe?.(file, head, settings, readStart, context.room) ?? readStart())),
  };
}
