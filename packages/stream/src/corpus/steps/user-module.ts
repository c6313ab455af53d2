import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { UserModule } from "./step.ts";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]+)["']/g;

const showModule = (url: string): string => showLocation(fileURLToPath(url));

/** A hash of a module's source, and of all that it imports by relative paths. */
export async function hashModule(url: string): Promise<string> {
  const hash = createHash("sha256");
  const urls = new Set([url]);
  for (const next of urls) {
    const source = await readFile(new URL(next), "utf8").catch((cause) => {
      // What looks like an import may be a comment. A real one fails as the module loads.
      if (next !== url) return "";
      throw new PairmillError("INPUT_NOT_FOUND", `cannot read the module ${showModule(url)}`, {
        hint: "give the path of a JavaScript file; in a recipe file, from that file's folder",
        cause,
      });
    });
    hash.update(`${source.length}\n${source}`);
    for (const [, path] of source.matchAll(RELATIVE_IMPORT)) urls.add(importedBy(next, path));
  }
  return hash.digest("hex").slice(0, 24);
}

/** As Node finds it: from the module's real folder, and for `require` without an extension. */
function importedBy(url: string, path: string): string {
  try {
    return pathToFileURL(createRequire(realpathSync(fileURLToPath(url))).resolve(path)).href;
  } catch {
    return new URL(path, url).href;
  }
}

/** Loads a function, which gets the parameters with each call, or a class, which gets them once. */
export async function loadModule(user: UserModule): Promise<(input: unknown) => unknown> {
  if ((await hashModule(user.url)) !== user.hash) {
    throw new PairmillError(
      "MISMATCH",
      `${showModule(user.url)} is not as it was when the run began`,
      { hint: "run again, with the same version of it on every machine" },
    );
  }
  const params: unknown = JSON.parse(user.params);
  try {
    // The hash in the URL makes a long-lived process load an edited module anew.
    const exports = await import(`${user.url}?${user.hash}`);
    const code = exports[user.export];
    if (typeof code !== "function") {
      const names = Object.keys(exports).filter((name) => typeof exports[name] === "function");
      throw new Error(`no such function or class; it exports ${names.join(", ") || "none"}`);
    }
    if (!/^class\b/.test(Function.prototype.toString.call(code))) {
      return (input) => code(input, params);
    }
    const instance = new code(params);
    if (typeof instance.process !== "function") throw new Error("the class has no process method");
    return (input) => instance.process(input);
  } catch (error) {
    throw userFault(user, error);
  }
}

/** Names the module, and the line of it that threw. */
export function userFault(user: UserModule, cause: unknown, during = ""): PairmillError {
  const stack = (cause instanceof Error && cause.stack) || "";
  const line = stack.split(`?${user.hash}:`)[1]?.match(/^\d+/)?.[0];
  const place = `${showModule(user.url)}, ${line ? `line ${line}` : `export ${user.export}`}`;
  return new PairmillError("USER_CODE", `${place}: ${messageOf(cause)}${during}`, {
    hint: "mend the module and run again; only what depends on it is redone",
    cause,
  });
}
