import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { nameOfPath } from "../documents/field-path.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { InputFile } from "../files/input-file.ts";
import type { PackedList } from "../files/packed-list.ts";
import { showName } from "../files/show-names.ts";

/** A line for the JSON files that are taken for source code. */
export function settingsNotes(files: PackedList<InputFile>, settings: ReadSettings): string[] {
  const asText = files.filter(
    ({ format, location }) => format === "text" && /\.json$/i.test(location),
  );
  if (settings.format !== null || asText.length === 0) return [];
  return [
    `Reading ${firstAndOthers(asText.get(0).location, asText.length)} as source code, not as records`,
  ];
}

/** One line for each text field that was detected. */
export function fieldNotes(files: PackedList<InputFile>, settings: ReadSettings): string[] {
  if (settings.field !== null) return [];
  const groups = new Map<string, { first: string; count: number }>();
  for (const { location, details } of files) {
    const name = details?.field && nameOfPath(details.field);
    if (name === undefined) continue;
    const group = groups.get(name) ?? { first: location, count: 0 };
    group.count++;
    groups.set(name, group);
  }
  return [...groups].map(
    ([name, { first, count }]) =>
      `Reading the field ${showName(name)} of ${firstAndOthers(first, count)}`,
  );
}

function firstAndOthers(location: string, count: number): string {
  return showLocation(location) + (count > 1 ? ` and ${formatCount(count - 1)} more` : "");
}
