import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { UserModule } from "../corpus/steps/step.ts";
import { hashModule, loadModule } from "../corpus/steps/user-module.ts";
import { type Params, path, text } from "./params.ts";

/** Names a function or class of your own. */
export interface UserCode {
  /** The path or `file:` URL of a JavaScript module. */
  module: string | URL;
  /** Default: its default export. */
  export?: string;
  /** JSON, for a function's second argument or a class's constructor. */
  params?: Record<string, unknown>;
}

export const USER_CODE: Params<UserCode> = {
  module: path("A JavaScript module."),
  export: text("The function or class to use. Default: the default export."),
  params: {
    title: "a mapping",
    description: "For a function's second argument, or a class's constructor.",
    type: "object",
  },
};

/** Loads it once, so that a missing export or a syntax error shows before any reading. */
export async function userModuleOf(code: UserCode): Promise<UserModule> {
  const given = String(code.module);
  const url = given.startsWith("file:") ? new URL(given).href : pathToFileURL(resolve(given)).href;
  const params = JSON.stringify(code.params ?? {});
  const user = { url, export: code.export ?? "default", params, hash: await hashModule(url) };
  await loadModule(user);
  return user;
}
