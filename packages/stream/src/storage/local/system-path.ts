// A name on disk is bytes, which need not be UTF-8. In a location, each byte that is not stands as
// a lone surrogate from U+DC80 to U+DCFF, as in Python.
import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { PairmillError } from "@pairmill/core";
import { decodeKeepingBytes, encodeKeepingBytes } from "@pairmill/core/internal";
import { showLocation } from "../location.ts";

export function decodeName(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : decodeKeepingBytes(bytes);
}

/** What `node:fs` must be given for a location. It is the location itself if that is valid UTF-8. */
export function systemPath(location: string): string | Buffer {
  return encodeName(location.includes("\ufffd") ? recovered(location) : location);
}

/** The same as a `file:` URL, for a library that takes no bytes. */
export function systemUrl(location: string): string {
  const path = systemPath(location);
  if (typeof path === "string") return pathToFileURL(path).href;
  return `file://${path.toString("hex").replace(/../g, (hex) => (hex === "2f" ? "/" : `%${hex}`))}`;
}

function encodeName(name: string): string | Buffer {
  return name.isWellFormed() ? name : Buffer.from(encodeKeepingBytes(name));
}

/** Node puts U+FFFD for such bytes in its arguments, so the real names have to be looked up. */
function recovered(location: string): string {
  if (!location.includes("\ufffd") || existsSync(encodeName(location))) return location;
  const [folder, typed] = [recovered(dirname(location)), basename(location)];
  const matches = typed.includes("\ufffd")
    ? namesIn(folder).filter((name) => `${name}` === typed)
    : [];
  if (matches.length <= 1) return join(folder, matches.map(decodeName)[0] ?? typed);
  const message = `${showLocation(location)} could be any of ${matches.length} names that are not UTF-8`;
  throw new PairmillError("INVALID_OPTION", message, {
    hint: "name their folder, or quote a glob",
  });
}

function namesIn(folder: string): Buffer[] {
  try {
    return readdirSync(encodeName(folder), "buffer");
  } catch {
    // The call that is given the path reports this.
    return [];
  }
}
