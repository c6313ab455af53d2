import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { option } from "@pairmill/core/internal";
import type { UserModule } from "../corpus/steps/step.ts";
import { hashModule, loadModule } from "../corpus/steps/user-module.ts";
import type { Params } from "./operator.ts";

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
  module: option.path("a JavaScript module"),
  export: option.text("the function or class to use (default: the default export)"),
  params: {
    help: "for a function's second argument, or a class's constructor",
    expected: "a mapping",
    schema: { type: "object" },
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
