import { joinLocation, pathBelow, showLocation } from "../../storage/location.ts";
import { holdsOnlyText, holdsRecords, isCardName, isSupportName } from "../files/file-kinds.ts";
import type { Found, FoundFile } from "../files/find-files.ts";
import type { LeftOut, LeftOutKind } from "../files/left-out.ts";
import { type Notice, warning } from "../files/notice.ts";
import { readCard } from "./card.ts";
import { type Choice, choose, type Dataset, notThere, type Subset } from "./dataset.ts";
import {
  isSaved,
  savedSplits,
  splitsByName,
  splitsOfConfig,
  subtree,
  type Tree,
} from "./layout.ts";
import { splitIn } from "./split-names.ts";

/** Where the choice of files is reported. */
export interface Report {
  leftOut: LeftOut;
  notes: Notice[];
  /** Each is added before its files are chosen, which may fail. */
  datasets: Dataset[];
}

const SQLITE_LOG = /-(wal|shm|journal)$/;

/** The files of a folder or glob that are corpus: of the chosen subset and split, and no cards. */
export async function datasetFiles(
  found: Found,
  wanted: Choice,
  report: Report,
): Promise<FoundFile[]> {
  const all = new Map(found.files.map((file) => [pathBelow(found.root, file.location), file]));
  const isLog = (path: string): boolean =>
    SQLITE_LOG.test(path) && all.has(path.replace(SQLITE_LOG, ""));
  const tree = without(all, isLog, "log", report);
  // A pattern that names files has made its own choice of splits.
  const isPattern = found.files.some((file) => file.isNamed);
  const chosen = new Set(
    isPattern && wanted.subset === null && wanted.split === null
      ? withoutCards(tree, false, report).values()
      : await filesOf(found.root, tree, wanted, report),
  );
  return found.files.filter((file) => chosen.has(file));
}

/** Whether a file that a shell may have matched with `*` only describes the others. */
export async function isCard(file: FoundFile): Promise<boolean> {
  if (!isCardName(file.location)) return false;
  return /\.json$/.test(file.location) || (file.size > 0 && (await readCard(file)) !== undefined);
}

async function filesOf(
  location: string,
  all: Tree,
  wanted: Choice,
  report: Report,
): Promise<FoundFile[]> {
  const readme = all.get("README.md");
  const configs = readme && (await readCard(readme));
  const saved = isSaved((name) => all.has(name));
  const tree = withoutCards(all, saved || configs !== undefined, report);
  if (saved) {
    return pick({ location, subsets: [{ splits: await savedSplits(all) }] }, tree, wanted, report);
  }

  const subsets: Subset[] = [];
  for (const config of configs ?? []) {
    const splits = await splitsOfConfig(tree, config);
    if (splits.size > 0) subsets.push({ name: config.name, isDefault: config.isDefault, splits });
  }
  if (subsets.length > 0) return pick({ location, subsets }, tree, wanted, report);
  if (configs?.length) {
    report.notes.push(
      warning(`No file in ${showLocation(location)} matches the configs of its card`),
    );
  }

  if (wanted.subset !== null) {
    const folder = subsetFolder(location, tree, wanted.subset);
    without(tree, (path) => !path.startsWith(`${folder}/`), "not chosen", report);
    return filesOf(
      joinLocation(location, folder),
      subtree(all, folder),
      { ...wanted, subset: null },
      report,
    );
  }
  const inner = await innerDatasets(all);
  const files: FoundFile[][] = [];
  for (const folder of inner) {
    files.push(await filesOf(joinLocation(location, folder), subtree(all, folder), wanted, report));
  }
  const rest = new Map(
    [...tree].filter(([path]) => !inner.some((folder) => path.startsWith(`${folder}/`))),
  );
  if (rest.size > 0) files.push(byNames(location, rest, configs !== undefined, wanted, report));
  return files.flat();
}

/** Without a card, a stray `train.txt` or `test/` among other files does not make a dataset. */
function byNames(
  location: string,
  tree: Tree,
  hasCard: boolean,
  wanted: Choice,
  report: Report,
): FoundFile[] {
  const files = [...tree.values()];
  const splits = splitsByName(tree);
  const named = [...splits.values()].reduce((sum, each) => sum + each.length, 0);
  const isData = holdsRecords(files) || holdsOnlyText(files);
  const isPlain = hasCard || (isData && splits.size > 1 && 2 * named >= files.length);
  const takesAll =
    wanted.split === null
      ? !(isPlain && splits.has("train"))
      : wanted.split === "train" && named === 0;
  return takesAll ? files : pick({ location, subsets: [{ splits }] }, tree, wanted, report);
}

function pick(dataset: Dataset, tree: Tree, wanted: Choice, report: Report): FoundFile[] {
  report.datasets.push(dataset);
  const { files, note } = choose(dataset, wanted);
  if (note) report.notes.push({ type: "note", message: note });
  const chosen = new Set(files);
  for (const file of tree.values()) {
    if (!chosen.has(file)) report.leftOut.add(file.location, "not chosen");
  }
  return files;
}

/** The outermost folders below this one that are datasets by their own word. */
async function innerDatasets(tree: Tree): Promise<string[]> {
  const folders: string[] = [];
  const hasRecords = holdsRecords([...tree.values()]);
  for (const [path, file] of tree) {
    const [, folder, name] = /^(.+)\/(README\.md|dataset_dict\.json|state\.json)$/.exec(path) ?? [];
    if (folder === undefined) continue;
    const isDataset =
      name === "README.md"
        ? hasRecords && (await readCard(file))
        : isSaved((each) => tree.has(`${folder}/${each}`));
    if (isDataset) folders.push(folder);
  }
  return [...new Set(folders)].filter(
    (folder) => !folders.some((outer) => folder.startsWith(`${outer}/`)),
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

function withoutCards(tree: Tree, isDataset: boolean, report: Report): Tree {
  const data = [...tree.values()].filter(({ location }) => !isSupportName(location));
  const isAllData =
    holdsRecords(data) ||
    (holdsOnlyText(data) && !data.every(({ location }) => isCardName(location)));
  if (isDataset && isAllData) {
    return without(tree, (path) => isCardName(path) || isSupportName(path), "card", report);
  }
  const hasSplits = holdsOnlyText([...tree.values()]) && splitsByName(tree).size > 1;
  return isDataset || hasSplits || holdsRecords([...tree.values()])
    ? without(tree, isCardName, "card", report)
    : tree;
}

function without(
  tree: Tree,
  isOut: (path: string) => boolean,
  kind: LeftOutKind,
  { leftOut }: Report,
): Tree {
  const kept = new Map<string, FoundFile>();
  for (const [path, file] of tree) {
    if (isOut(path)) leftOut.add(file.location, kind);
    else kept.set(path, file);
  }
  return kept;
}
