// What a worker was started with is all that an order may touch.
import { realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PairmillError } from "@pairmill/core";
import {
  isBelow,
  resolveLocation,
  schemeOf,
  showLocation,
  storageFor,
} from "@pairmill/stream/internal";

/** With its links resolved, as far as it exists. */
async function realLocation(location: string): Promise<string> {
  if (schemeOf(location) || dirname(location) === location) return location;
  return realpath(location).catch(async () =>
    join(await realLocation(dirname(location)), basename(location)),
  );
}

export class Permits {
  readonly roots: readonly string[];
  readonly #modules: readonly string[];

  static async open(roots: readonly string[], modules: readonly string[]): Promise<Permits> {
    const existing = async (flag: string, given: string): Promise<string> => {
      const location = resolveLocation(given);
      storageFor(location);
      if (schemeOf(location)) return location;
      return realpath(location).catch((cause) => {
        throw new PairmillError(
          "INPUT_NOT_FOUND",
          `${flag} ${showLocation(location)} does not exist`,
          { hint: "check the path", cause },
        );
      });
    };
    return new Permits(
      await Promise.all(roots.map((root) => existing("--root", root))),
      await Promise.all(modules.map((module) => existing("--module", module))),
    );
  }

  private constructor(roots: readonly string[], modules: readonly string[]) {
    this.roots = roots;
    this.#modules = modules;
  }

  async checkLocation(location: string): Promise<void> {
    // Only the plain spelling is taken: no `..`, no relative path and no stdin.
    const isPlain =
      location !== "-" &&
      location === resolveLocation(location) &&
      !location.split("/").includes("..");
    const real = await realLocation(location);
    if (isPlain && this.roots.some((root) => root === real || isBelow(root, real))) return;
    const how = real === location ? "is" : "leads";
    throw new PairmillError(
      "UNSUPPORTED",
      `${showLocation(location)} ${how} outside the worker's roots`,
      {
        hint: "start each worker with a --root that holds the corpus, and one that holds the checkpoint",
      },
    );
  }

  async checkModule(url: string): Promise<void> {
    const path = /^file:\/\/\//.test(url) ? fileURLToPath(url) : undefined;
    if (
      path &&
      pathToFileURL(path).href === url &&
      this.#modules.includes(await realLocation(path))
    )
      return;
    throw new PairmillError(
      "UNSUPPORTED",
      `the worker was not started with the module ${showLocation(path ?? url.slice(0, 80))}`,
      { hint: "if you trust it, start each worker with --module and its path" },
    );
  }
}
