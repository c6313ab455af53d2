import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isWebUrl, webLocation, withoutSecrets } from "./web-location.ts";

/** The location of standard input. */
export const STDIN = "-";

/** The Hub's own revisions hold slashes, which would pass for those of a path. */
const HUB_REF = /(?<=^[^@]+@)refs\/(convert\/[\w.-]+|pr\/\d+)/;

/** `s3` for `s3://bucket/key`; undefined for a path. */
export function schemeOf(location: string): string | undefined {
  return /^([a-z][a-z0-9+.-]+):\/\//i.exec(location)?.[1].toLowerCase();
}

/** What a user typed, as an absolute path, a URL without a final slash or a secret, or `-`. */
export function resolveLocation(text: string): string {
  if (text === STDIN) return text;
  const scheme = schemeOf(text);
  if (scheme === undefined) return resolve(text);
  if (scheme === "file") return resolve(fileURLToPath(text));
  if (isWebUrl(text)) return webLocation(text);
  // Not through `URL`, which would escape the spaces and accents of an object's key.
  const location = `${scheme}://${text.slice(scheme.length + 3).replace(/\/+$/, "")}`;
  if (scheme !== "hf") return location;
  return location.replace(HUB_REF, (ref) => ref.replaceAll("/", "%2F"));
}

export function joinLocation(folder: string, name: string): string {
  return schemeOf(folder) ? `${folder.replace(/\/+$/, "")}/${name}` : join(folder, name);
}

export function folderOf(location: string): string {
  return schemeOf(location) ? location.slice(0, location.lastIndexOf("/")) : dirname(location);
}

export function nameOf(location: string): string {
  return schemeOf(location) ? location.slice(location.lastIndexOf("/") + 1) : basename(location);
}

export function isBelow(folder: string, location: string): boolean {
  return location !== folder && location.startsWith(prefixOf(folder));
}

/** The part of `location` after `folder`, with `/` on every system. */
export function pathBelow(folder: string, location: string): string {
  const path = location.slice(prefixOf(folder).length);
  return sep === "/" ? path : path.replaceAll(sep, "/");
}

function prefixOf(folder: string): string {
  const separator = schemeOf(folder) ? "/" : sep;
  return folder.endsWith(separator) ? folder : folder + separator;
}

/** The same order in every locale. */
export function compareLocations(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** A location for a message: short, with no secret and no character that a terminal would act on. */
export function showLocation(location: string): string {
  if (location === STDIN) return "stdin";
  const here = join(process.cwd(), "/");
  const short = location.startsWith(here) ? location.slice(here.length) : withoutSecrets(location);
  const hex = (c: string): string => (c.charCodeAt(0) & 0xff).toString(16).padStart(2, "0");
  // A lone surrogate stands for a byte of a name that is not UTF-8.
  // A backtick is escaped too, or a name could be taken for an option and respelled as its flag.
  return short.replace(/[\p{Cc}\p{Cs}`]/gu, (c) => `\\x${hex(c)}`);
}
