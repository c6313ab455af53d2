import type { ReadContext } from "../documents/context.ts";
import { isPipe } from "../files/input-file.ts";
import { END } from "../files/ranges.ts";
import type { Plan } from "../plan/plan.ts";
import { readRanges } from "../read/read-ranges.ts";
import { SEARCH_NEEDS } from "./check-choice.ts";
import { fieldOf } from "./documents.ts";
import { hasDecimalComma } from "./number.ts";
import type { DocumentJob } from "./read-job.ts";
import { fieldsNamed } from "./step.ts";
import { isCompactTime } from "./time.ts";

const FILES_TRIED = 8;

/**
 * Whether the fields that a job chooses by start with decimal commas or dates like 20240301. The
 * first release chose other documents from those, so its saved counts must not be reused.
 */
export async function hasNewSpellings(
  { reading, steps }: DocumentJob,
  { files }: Plan,
  { tempDir, signal }: ReadContext,
): Promise<boolean> {
  const fields = fieldsNamed(steps ?? []);
  if (fields.length === 0 || files.some(isPipe)) return false;
  const needs = { ...SEARCH_NEEDS, fields, tempDir };
  const stride = Math.ceil(files.length / FILES_TRIED);
  for (const file of files.filter(({ format }, i) => i % stride === 0 && format !== "text")) {
    for await (const { records = [] } of readRanges(file, [[0, END]], reading, needs, signal)) {
      const values = records.flatMap((record) => fields.flatMap((name) => fieldOf(record, name)));
      if (values.some(isNewSpelling)) return true;
      break;
    }
  }
  return false;
}

function isNewSpelling(value: unknown): boolean {
  const text = typeof value === "object" ? "" : String(value).trim();
  return hasDecimalComma(text) || isCompactTime(text);
}
