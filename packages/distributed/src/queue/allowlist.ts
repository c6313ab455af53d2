// An order may touch only the folders and modules that its worker was started with.
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PairmillError } from "@pairmill/core";
import { Folder, resolveLocation, schemeOf, showLocation } from "@pairmill/stream/internal";

export class Allowlist {
  readonly roots: readonly Folder[];
  readonly #modules: readonly string[];

  static async open(roots: readonly string[], modules: readonly string[]): Promise<Allowlist> {
    return new Allowlist(
      await Promise.all(roots.map(async (root) => new Folder(await existing("roots", root)))),
      await Promise.all(modules.map((module) => existing("modules", module))),
    );
  }

  private constructor(roots: readonly Folder[], modules: readonly string[]) {
    this.roots = roots;
    this.#modules = modules;
  }

  /** Returns the root that holds the location. */
  async checkLocation(location: string): Promise<Folder> {
    const real = await realLocation(location);
    const root = this.roots.find((folder) => folder.contains(real));
    if (root && isCanonical(location)) return root;
    const message = `${showLocation(location)} ${real === location ? "is" : "leads"} outside the worker's roots`;
    const hint = "start each worker with `roots` for both the corpus and the checkpoint";
    throw new PairmillError("UNSUPPORTED", message, { hint });
  }

  async checkModule(url: string): Promise<void> {
    const path = url.startsWith("file:///") ? fileURLToPath(url) : undefined;
    const isPlain = path !== undefined && pathToFileURL(path).href === url;
    if (isPlain && this.#modules.includes(await realLocation(path))) return;
    const message = `the worker was not started with the module ${showLocation(path ?? url.slice(0, 80))}`;
    const hint = "if you trust it, start each worker with `modules` and its path";
    throw new PairmillError("UNSUPPORTED", message, { hint });
  }
}

/** No `..`, no relative path and no stdin. */
function isCanonical(location: string): boolean {
  // A web server may decode an escaped separator. A query would be remembered once it is resolved.
  if (
    /^https?:/i.test(location) &&
    /[?#]|(\.|%2e){2}(%2f|%5c|%25|;)|%2f(\.|%2e){2}/i.test(location)
  )
    return false;
  return (
    location !== "-" &&
    location === resolveLocation(location) &&
    !location.split("/").includes("..")
  );
}

async function existing(option: string, given: string): Promise<string> {
  const { location, isRemote } = new Folder(given);
  if (isRemote) return location;
  return realpath(location).catch((cause) => {
    const message = `\`${option}\` ${showLocation(location)} does not exist`;
    throw new PairmillError("INPUT_NOT_FOUND", message, { hint: "check the path", cause });
  });
}

/** Resolves the symbolic links in as much of a location as exists. */
async function realLocation(location: string): Promise<string> {
  if (schemeOf(location) || dirname(location) === location) return location;
  return realpath(location).catch(async () =>
    join(await realLocation(dirname(location)), basename(location)),
  );
}
