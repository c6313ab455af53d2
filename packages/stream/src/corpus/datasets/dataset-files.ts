import { posix } from "node:path";
import { joinLocation, pathBelow, showLocation } from "../../storage/location.ts";
import {
  CARD_SETTINGS,
  holdsOnlyText,
  holdsRecords,
  isCardName,
  isProjectName,
} from "../files/file-kinds.ts";
import { annotate, type Found, type FoundFile } from "../files/find-files.ts";
import type { Choice } from "../files/input-file.ts";
import { note, warning } from "../files/notice.ts";
import { byNames } from "./by-names.ts";
import { type Config, cardHeader, readCard } from "./card.ts";
import { type Chosen, choose, notThere, type Report, type Subset } from "./dataset.ts";
import { cacheFolderOf, snapshotOf } from "./hub-cache.ts";
import { isSaved, savedSplits, splitsByName, splitsOfConfig } from "./layout.ts";
import { splitIn } from "./split-names.ts";
import { only, subtree, type Tree, without } from "./tree.ts";

const SQLITE_LOG = /-(wal|shm|journal)$/;
const DESCRIBES_FOLDER = /^(.+)\/(README\.md|\.huggingface\.yaml|dataset_dict\.json|state\.json)$/;

/** The files of a folder or glob that are corpus: of the chosen subset and split, and no cards. */
export async function datasetFiles(
  found: Found,
  choices: Choice[],
  report: Report,
): Promise<FoundFile[]> {
  const all = new Map<string, FoundFile>();
  for (const file of found.files) all.set(pathBelow(found.root, file.location), file);
  const isLog = (path: string): boolean =>
    SQLITE_LOG.test(path) && all.has(path.replace(SQLITE_LOG, ""));
  const tree = without(all, isLog, "log", report.leftOut);
  // A pattern that names files has made its own choice of splits.
  const isPattern = found.files.some((file) => file.isNamed);
  if (isPattern && choices.every(({ subset, split }) => subset === null && split === null))
    return [...withoutCards(tree, false, report).values()];
  return chosenFiles(found.root, tree, choices, report);
}

/** Whether a file that a shell may have matched with `*` only describes the others. */
export async function isCard(file: FoundFile): Promise<boolean> {
  if (!isCardName(file.location)) return false;
  return /\.json$/.test(file.location) || (file.size > 0 && (await cardHeader(file)) !== undefined);
}

/** The files that any of the choices takes from a folder, on a disk or in an archive. */
export async function chosenFiles(
  location: string,
  tree: Tree,
  choices: Choice[],
  report: Report,
): Promise<FoundFile[]> {
  for (const wanted of choices) {
    for (const { files, inside } of await filesOf(location, tree, wanted, report)) {
      const alone = [inside];
      annotate(files, (file) => ({ choices: file.choices ? [...file.choices, inside] : alone }));
    }
  }
  const chosen = [...tree.values()].filter((file) => file.choices);
  for (const file of chosen) report.leftOut.remove(file.location);
  return chosen;
}

async function filesOf(
  location: string,
  all: Tree,
  wanted: Choice,
  report: Report,
): Promise<Chosen[]> {
  const filesIn = (folder: string, choice = wanted): Promise<Chosen[]> =>
    filesOf(joinLocation(location, folder), subtree(all, folder), choice, report);
  const snapshot = await snapshotOf(location, all);
  if (snapshot !== undefined) {
    report.notes.push(note(`Reading ${snapshot} of ${showLocation(location)}`));
    return filesIn(snapshot);
  }
  const configs = await readCard(all);
  const saved = isSaved((name) => all.has(name));
  const tree = withoutCards(all, saved || configs !== undefined, report);
  const subsets = saved ? [{ splits: await savedSplits(all) }] : await subsetsOf(tree, configs);
  if (subsets.length > 0) return [choose({ location, subsets }, tree, wanted, report)];
  if (configs?.length) {
    const message = `No file in ${showLocation(location)} matches the configs of its card`;
    report.notes.push(warning(`${message}, so the files' names decide what is read`));
  }

  if (wanted.subset !== null) {
    const folder = subsetFolder(location, tree, wanted.subset);
    without(tree, (path) => !path.startsWith(`${folder}/`), "not chosen", report.leftOut);
    return filesIn(folder, { ...wanted, subset: null });
  }
  const inner = await innerDatasets(all);
  const chosen: Chosen[] = [];
  for (const folder of inner) chosen.push(...(await filesIn(folder)));
  const rest = only(tree, (path) => !inner.some((folder) => path.startsWith(`${folder}/`)));
  if (rest.size > 0) chosen.push(byNames(location, rest, configs !== undefined, wanted, report));
  return chosen;
}

/** Those that have files here. */
async function subsetsOf(tree: Tree, configs: Config[] = []): Promise<Subset[]> {
  const subsets: Subset[] = [];
  for (const config of configs) {
    const splits = await splitsOfConfig(tree, config);
    const named = config.splits ? undefined : subtree(tree, config.folder);
    if (splits.size > 0) subsets.push({ ...config, splits, named });
  }
  return subsets;
}

/** The outermost folders below this one that are datasets by their own word. */
async function innerDatasets(tree: Tree): Promise<string[]> {
  const folders = new Set<string>();
  const hasRecords = holdsRecords(tree.values());
  for (const [path, file] of tree) {
    const cache = cacheFolderOf(path);
    if (cache !== undefined) folders.add(cache);
    const [, folder, name] = DESCRIBES_FOLDER.exec(path) ?? [];
    if (folder === undefined) continue;
    const isDataset =
      name === "README.md"
        ? hasRecords && (await cardHeader(file))
        : name === CARD_SETTINGS || isSaved((each) => tree.has(`${folder}/${each}`));
    if (isDataset) folders.add(folder);
  }
  return [...folders].filter(
    (folder) => ![...folders].some((outer) => folder.startsWith(`${outer}/`)),
  );
}

/** Without configs, a subset is a folder at the top or in `data/`. */
function subsetFolder(location: string, tree: Tree, subset: string): string {
  const paths = [...tree.keys()];
  const folder = [subset, `data/${subset}`].find((each) =>
    paths.some((path) => path.startsWith(`${each}/`)),
  );
  if (folder !== undefined) return folder;
  const names = new Set(
    paths.flatMap((path) => /^([^/]+)\//.exec(path.replace(/^data\//, ""))?.[1] ?? []),
  );
  throw notThere(
    showLocation(location),
    "subset",
    subset,
    [...names].filter((name) => !splitIn(name)),
  );
}

/** In a tree of documents or source code, READMEs and licences are text like the rest. */
function withoutCards(all: Tree, isDataset: boolean, { leftOut }: Report): Tree {
  const tree = without(all, (path) => posix.basename(path) === CARD_SETTINGS, "card", leftOut);
  if (isDataset) return without(tree, isCardName, "card", leftOut);
  const files = only(tree, (path) => !isProjectName(path));
  const isData =
    holdsRecords(files.values()) || (holdsOnlyText(files.values()) && splitsByName(tree).size > 1);
  if (!isData) return tree;
  return without(tree, (path) => isCardName(path) || isProjectName(path), "card", leftOut);
}
