import { PairmillError } from "@pairmill/core";

const NOT_FOUND = ["ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND"];

/**
 * Loads an optional peer, as in `importOptional("yauzl", "zip files", () => import("yauzl"))`.
 * The caller spells out the import, so that bundlers and the type checker see it.
 */
export async function importOptional<Module>(
  name: string,
  neededFor: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const [state, remedy] = isAbsent(name, cause as NodeJS.ErrnoException)
      ? ["is not installed", `run \`npm install ${name}\``]
      : ["is installed but does not load", `reinstall it, or run \`npm rebuild ${name}\``];
    const message = `the package ${name}, which is needed for ${neededFor}, ${state}`;
    const hint = `${remedy} (add --global if Pairmill is installed globally)`;
    throw new PairmillError("MISSING_DEPENDENCY", message, { hint, cause });
  }
}

/** A native package whose install script never ran fails with the same code, for its own binary. */
function isAbsent(name: string, { code = "", message }: NodeJS.ErrnoException): boolean {
  return NOT_FOUND.includes(code) && message.includes(`'${name}`);
}
