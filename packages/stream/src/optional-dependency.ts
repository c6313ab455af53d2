import { PairmillError } from "@pairmill/core";

const NOT_INSTALLED = ["ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND"];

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
    const isAbsent = NOT_INSTALLED.includes((cause as NodeJS.ErrnoException).code ?? "");
    const state = isAbsent ? "is not installed" : "is installed but does not load";
    const message = `the package ${name}, which is needed for ${neededFor}, ${state}`;
    throw new PairmillError("MISSING_DEPENDENCY", message, {
      hint: `run \`npm install ${name}\``,
      cause,
    });
  }
}
