// The names of a tokenized corpus's files.
import { invalidOption } from "@pairmill/core/internal";
import { folderOf, joinLocation, nameOf, showLocation } from "../../storage/location.ts";
import { LAYOUTS, type LayoutName } from "./layouts/layouts.ts";

/** Where the files of a tokenized corpus are. Of several files of ids, it names the first. */
export interface TokenFiles {
  /** The `.bin`, `.npy` or `.ds`. */
  ids: string;
  /** The index of its documents. Empty in the `llmc` layout, which has none. */
  offsets: string;
  /** The JSON file that describes them. */
  description: string;
}

const pad = (number: number): string => String(number).padStart(5, "0");

/** The names that follow from NAME.EXT. They sort in the order of the documents. */
export class TokenFileNames {
  readonly #stem: string;
  readonly #extension: string;

  constructor(
    readonly output: string,
    readonly layout: LayoutName,
    readonly isNumbered: boolean,
    readonly worldSize: number | undefined,
  ) {
    const extension = extensionOf(output, layout);
    if (extension === undefined) throw unknownExtension(output, layout);
    this.#stem = output.slice(0, -extension.length);
    this.#extension = output.slice(-extension.length);
  }

  get isOneFile(): boolean {
    return !this.isNumbered && this.worldSize === undefined;
  }

  get description(): string {
    return `${this.output}.json`;
  }

  /** Those of the held-out documents. */
  get heldOut(): TokenFileNames {
    const output = `${this.#stem}.val${this.#extension}`;
    return new TokenFileNames(output, this.layout, this.isNumbered, this.worldSize);
  }

  ids(rank: number, index: number): string {
    const ofRank = this.worldSize === undefined ? "" : `-${pad(rank)}`;
    return `${this.#stem}${ofRank}${this.isNumbered ? `-${pad(index)}` : ""}${this.#extension}`;
  }

  /** The first file of ids of a run that numbers them by rank or by file, and by both. */
  get firstNumbered(): string[] {
    return [1, 2].map((times) => `${this.#stem}${`-${pad(0)}`.repeat(times)}${this.#extension}`);
  }

  /** A file of ids and its companions. */
  withCompanions(ids: string): string[] {
    return [ids, ...LAYOUTS[this.layout].companions(ids).map(({ location }) => location)];
  }

  /** What the other layouts put beside a file of ids of this name. */
  otherCompanions(ids: string): string[] {
    return layoutsFor(ids)
      .filter((layout) => layout !== this.layout)
      .flatMap((layout) => LAYOUTS[layout].companions(ids).map(({ location }) => location));
  }

  /** It is hidden, so that no reader's glob and no folder walk takes it. */
  journal(rank: number): string {
    return this.beside(`.${nameOf(this.output)}.${pad(rank)}.journal`);
  }

  beside(name: string): string {
    return joinLocation(folderOf(this.output), name);
  }

  /** Whether a run with these names writes such a file, for some rank and number. */
  matches(location: string): boolean {
    const numbers = /^(-\d{5,}){0,2}/.exec(location.slice(this.#stem.length))?.[0];
    const ids = `${this.#stem}${numbers}${this.#extension}`;
    return location === this.description || this.withCompanions(ids).includes(location);
  }
}

function extensionOf(ids: string, layout: LayoutName): string | undefined {
  return LAYOUTS[layout].extensions.find((ending) => ids.toLowerCase().endsWith(ending));
}

/** The layouts in which a file of ids may have this name. */
export function layoutsFor(ids: string): LayoutName[] {
  return (Object.keys(LAYOUTS) as LayoutName[]).filter((layout) => extensionOf(ids, layout));
}

function unknownExtension(output: string, layout: LayoutName): Error {
  const names = LAYOUTS[layout].extensions.map((ending) => `NAME${ending}`).join(" or ");
  const [fitting] = layoutsFor(output);
  const rename =
    layout === "raw"
      ? "name the output NAME.bin for raw ids, or NAME.npy for numpy"
      : `name the output ${names} for the ${layout} layout`;
  const hint = fitting ? `${rename}; or pass \`layout: "${fitting}"\`` : rename;
  return invalidOption(`cannot tell the format of ${showLocation(output)}`, hint);
}
