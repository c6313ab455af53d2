import { sep } from "node:path";
import { PairmillError } from "@pairmill/core";
import { targetOf } from "../../storage/local/list.ts";
import {
  folderOf,
  isBelow,
  nameOf,
  pathBelow,
  resolveLocation,
  STDIN,
  schemeOf,
  showLocation,
} from "../../storage/location.ts";
import type { ListOptions, StoredFile } from "../../storage/storage.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { isWebUrl } from "../../storage/web-location.ts";
import { CARD_SETTINGS, isSystemName } from "./file-kinds.ts";
import type { Choice, Declared } from "./input-file.ts";
import type { LeftOut } from "./left-out.ts";

/** What one input stands for. */
export interface Found {
  /** The folder that holds all of it. */
  root: string;
  files: FoundFile[];
}

export interface FoundFile extends StoredFile {
  /** Whether the input or its pattern names this very file, and not just a folder above it. */
  isNamed?: boolean;
  /** Whether it is the input itself, with no pattern. */
  isInput?: boolean;
  isInSourceTree?: boolean;
  /** What is left to choose inside it, should it be an archive. Default: all that the user asked. */
  choices?: Choice[];
  declared?: Declared;
  /** Set for a member of an archive, which cannot be opened by its location. */
  content?: Buffer;
}

export interface Search {
  exclude: ReadonlySet<string>;
  leftOut: LeftOut;
  /** Asked whether to keep each file, and then to refuse the list if it did not keep them all. */
  listed?: Pick<ListOptions, "keeps"> & { check(moreBytes?: number): void };
  signal?: AbortSignal;
}

/** These cannot be opened again by name when stdin is a socket, as under Node's `spawn`. */
const NAMES_OF_STDIN = [STDIN, "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];
const WILDCARD = /[*?[{]/;

export async function findFiles(input: string, search: Search): Promise<Found> {
  if (input === "") throw notFound("an input's name is empty");
  const location = resolveLocation(input);
  if (NAMES_OF_STDIN.includes(location)) {
    const stdin = {
      location: STDIN,
      size: 0,
      version: "",
      modifiedMs: 0,
      isNamed: true,
      isInput: true,
    };
    return { root: STDIN, files: [stdin] };
  }
  // A name that exists is taken literally, even with brackets in it.
  const files = await walk(location, search, (entry) => isWalked(entry, search));
  if (files[0]?.location === location) {
    return { root: folderOf(location), files: [{ ...files[0], isNamed: true, isInput: true }] };
  }
  if (files.length > 0 || (await storageFor(location).isFolder?.(location))) {
    return { root: location, files };
  }
  if (isWebUrl(location)) {
    const hint = "check the URL; a web server has no folders or globs, so name each file";
    throw notFound(`${showLocation(location)} does not exist`, hint);
  }
  if (!WILDCARD.test(input)) throw notFound(`${showLocation(location)} does not exist`);
  return findMatches(input, search);
}

/** A folder that matches is walked, as it would be had a shell expanded the pattern. */
async function findMatches(input: string, search: Search): Promise<Found> {
  const pattern = input.replaceAll(sep, "/").replace(/\/+$/, "");
  const split = pattern.lastIndexOf("/", pattern.search(WILDCARD)) + 1;
  const root = resolveLocation(pattern.slice(0, split) || ".");
  const glob = (await import("./glob.ts")).compileGlob(pattern.slice(split));
  const matches = (entry: string): boolean => glob.matches(pathBelow(root, entry));
  const isInMatch = (entry: string): boolean => {
    const folder = folderOf(entry);
    return isBelow(root, folder) && (matches(folder) || isInMatch(folder));
  };
  const listed = await walk(root, search, (entry) => {
    if (matches(entry) || glob.leadsOn(pathBelow(root, entry))) return isUsers(entry, search);
    return isInMatch(entry) && isWalked(entry, search);
  });
  annotate(listed, (file) => ({ isNamed: matches(file.location) }));
  const files = listed.filter(
    ({ location, isNamed }) => location !== root && (isNamed || isInMatch(location)),
  );
  if (files.length > 0 || search.leftOut.has("output")) return { root, files };
  throw notFound(`no file matches ${showLocation(input)}`, "check the pattern; ** spans folders");
}

/** Changes the files in place, since a copy of a listing may not fit beside it. */
export function annotate(
  files: FoundFile[],
  facts: (file: FoundFile) => Partial<FoundFile>,
): FoundFile[] {
  for (const file of files) Object.assign(file, facts(file));
  return files;
}

async function walk(
  location: string,
  { leftOut, listed, signal }: Search,
  wants: (entry: string) => boolean,
): Promise<FoundFile[]> {
  const files = await storageFor(location).list(location, {
    keeps: listed?.keeps,
    skip: (entry) => !wants(entry),
    onUnreadable: (entry, kind) => leftOut.add(entry, kind),
    signal,
  });
  listed?.check();
  return files;
}

function isWalked(entry: string, search: Search): boolean {
  const name = nameOf(entry);
  if (!name.startsWith(".") || name === CARD_SETTINGS) return isUsers(entry, search);
  search.leftOut.add(entry, "hidden");
  return false;
}

/** Whether neither the operating system nor this run wrote it. */
function isUsers(entry: string, search: Search): boolean {
  if (!isSystemName(nameOf(entry))) return !isExcluded(entry, search);
  search.leftOut.add(entry, "system");
  return false;
}

function isExcluded(entry: string, { exclude, leftOut }: Search): boolean {
  // Following links costs a system call, so the name has to match first.
  const isOutput =
    [...exclude].some((location) => nameOf(location) === nameOf(entry)) &&
    spellingsOf(entry).some((location) => exclude.has(location));
  if (isOutput) leftOut.add(entry, "output");
  return isOutput;
}

/** A location, and where its links lead. */
export function spellingsOf(location: string): string[] {
  return schemeOf(location) ? [location] : [location, targetOf(location)];
}

function notFound(message: string, hint?: string): PairmillError {
  return new PairmillError("INPUT_NOT_FOUND", message, {
    hint: hint ?? "check the path; an input is a file, a folder, a glob, or - for stdin",
  });
}
