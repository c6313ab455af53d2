import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { InputFile } from "../files/input-file.ts";
import { showName } from "../files/show-names.ts";

/** One line for each text field that was detected. */
export function fieldNotes(files: InputFile[], settings: ReadSettings): string[] {
  if (settings.field !== null) return [];
  const groups = new Map<string, { first: string; count: number }>();
  for (const { location, details } of files) {
    const name = details?.field?.join(".");
    if (name === undefined) continue;
    const group = groups.get(name) ?? { first: location, count: 0 };
    group.count++;
    groups.set(name, group);
  }
  return [...groups].map(([name, { first, count }]) => {
    const others = count > 1 ? ` and ${formatCount(count - 1)} more` : "";
    return `Reading the field ${showName(name)} of ${showLocation(first)}${others}`;
  });
}
