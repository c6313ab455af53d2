// Users' text, made safe for a terminal.
import { join } from "node:path";
import { escapeControls } from "@pairmill/core";

/** JSON itself leaves DEL and the C1 controls as they are. */
export function jsonText(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}

/** A location, from the current folder if it is below it. */
export function showPath(location: string): string {
  const here = join(process.cwd(), "/");
  return location.startsWith(here) ? location.slice(here.length) : location;
}

export function shellWord(text: string): string {
  return /^[\w.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
