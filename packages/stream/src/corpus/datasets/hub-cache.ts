// The Hub's client keeps a repository as blobs/, refs/ and snapshots/COMMIT/, which links to blobs.

import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { listNames } from "../files/show-names.ts";
import { readMetadata, someName, type Tree } from "./tree.ts";

const SNAPSHOT = /^snapshots\/([^/]+)\//;
const CACHE_FOLDER = /^((?:.*\/)?datasets--[^/]+)\/snapshots\/[^/]+\//;

/** The cached dataset that a path lies in, if it is below the top. */
export function cacheFolderOf(path: string): string | undefined {
  return CACHE_FOLDER.exec(path)?.[1];
}

/** The snapshot that `main` names, or the only one. Undefined if the folder is no such cache. */
export async function snapshotOf(location: string, tree: Tree): Promise<string | undefined> {
  if (someName(tree, (path) => !/^(blobs|refs|snapshots|trees)\//.test(path))) return undefined;
  const paths = [...tree.keys()];
  const commits = [...new Set(paths.flatMap((path) => SNAPSHOT.exec(path)?.[1] ?? []))];
  const isCache = /[\\/]datasets--[^\\/]+$/.test(location) || paths.some(isBlob);
  if (commits.length === 0 || !isCache) return undefined;
  const ref = tree.get("refs/main");
  const main = ref && (await readMetadata(ref)).trim();
  const commit = commits.find((each) => each === main || commits.length === 1);
  if (commit !== undefined) return `snapshots/${commit}`;
  const problem = `cannot tell which snapshot to read\n  snapshots here: ${listNames(commits)}`;
  throw new PairmillError("UNKNOWN_FIELD", `${showLocation(location)}: ${problem}`, {
    hint: "give one of the folders in snapshots/ as the input",
  });
}

const isBlob = (path: string): boolean => path.startsWith("blobs/");
