import { COUNTS_MAGIC } from "../counts/counts-file.ts";
import { detectFormat, loadReader } from "../formats/formats.ts";
import { HEAD_BYTES } from "../read/head.ts";
import type { ReadSettings } from "../read/options.ts";
import { copyBytes } from "../read/stored-bytes.ts";
import type { FoundFile } from "./find-files.ts";
import type { LeftOutKind } from "./left-out.ts";
import { type InputFile, isPipe } from "./plan.ts";

export type SurveyedFile = Omit<InputFile, "path">;

export const COUNTS_NAME: RegExp = /\.counts(\.tsv)?$/i;

/** How to read a file, or why not to. A pipe is not touched, as its bytes come only once. */
export async function surveyFile(
  found: FoundFile,
  settings: ReadSettings,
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
  const format = settings.format ?? detectFormat(head, location);
  const { isEmpty, ...layout } = await (await loadReader(format)).survey(file, head, settings);
  return isEmpty ? "empty" : { ...file, format, ...layout };
}
