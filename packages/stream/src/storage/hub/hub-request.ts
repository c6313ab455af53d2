// Where the Hub is and who asks, by the variables and the token file of its own client.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { PairmillError } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import type { UrlRequest } from "../http/open-url.ts";
import { showLocation } from "../location.ts";
import { explain, RequestError } from "../remote/request-error.ts";
import type { HubPath } from "./hub-location.ts";

/** A request for a path on the Hub, such as `/api/models/OWNER/NAME`. */
export function hubRequest(path: string): UrlRequest {
  const endpoint = process.env.HF_ENDPOINT?.trim() || "https://huggingface.co";
  if (!/^https?:\/\/[^@?#]+$/i.test(endpoint) || !URL.canParse(endpoint)) {
    throw invalidOption(
      "HF_ENDPOINT is not the address of a server",
      "give one such as https://huggingface.co, with no user name or password",
    );
  }
  const url = new URL(endpoint.replace(/\/+$/, "") + path);
  const token = findToken();
  return token ? { url, login: { origin: url.origin, authorization: `Bearer ${token}` } } : { url };
}

function findToken(): string {
  const token = process.env.HF_TOKEN?.trim() || savedToken();
  if (/^[!-~]*$/.test(token)) return token;
  throw invalidOption(
    "the token in HF_TOKEN, or from `hf auth login`, holds a character that a request cannot carry",
    "copy it again",
  );
}

function savedToken(): string {
  const { HF_TOKEN_PATH, HF_HOME, XDG_CACHE_HOME } = process.env;
  const home = HF_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
  try {
    return readFileSync(HF_TOKEN_PATH || join(home, "token"), "utf8").trim();
  } catch {
    // Most repositories need none, and the error of one that does says how to give it.
    return "";
  }
}

/** Turns the Hub's refusal into an error for the user. Any other error is returned as it is. */
export function explainRefusal(location: string, hub: HubPath, cause: unknown): unknown {
  const refusal = cause instanceof RequestError && !cause.hint ? refusalOf(cause, hub) : undefined;
  if (!refusal) return explain("read", location, cause, hintFor);
  const [code, problem, hint] = refusal;
  const message = `cannot read ${showLocation(location)}: ${problem}`;
  return new PairmillError(code, message, { hint, cause });
}

function refusalOf(
  { status, code }: RequestError,
  { kind }: HubPath,
): [code: "READ_FAILED" | "INPUT_NOT_FOUND", problem: string, hint: string] | undefined {
  const giveToken = findToken()
    ? "check that the token in HF_TOKEN, or from `hf auth login`, is valid and may read it"
    : "set HF_TOKEN to a token that may read it";
  if (code === "RevisionNotFound") {
    return ["INPUT_NOT_FOUND", "there is no such revision", "name a branch, a tag or a commit"];
  }
  if (code === "GatedRepo" || status === 403) {
    const problem = code === "GatedRepo" ? "the repository is gated" : "the Hub denies access";
    return ["READ_FAILED", problem, `ask for access on its page, and ${giveToken}`];
  }
  // The Hub does not tell a stranger whether a private repository exists.
  if (code !== "RepoNotFound" && status !== 401) return undefined;
  const [what, spelling] =
    kind === "datasets" ? ["dataset", ""] : ["model", " (a dataset's starts with hf://datasets/)"];
  const hint = `check the name${spelling}; if it is private, ${giveToken}`;
  return ["INPUT_NOT_FOUND", `there is no such ${what}, or it is private`, hint];
}

function hintFor({ status }: RequestError): string {
  if (status === 404) return "check the name; if the repository is private, set HF_TOKEN";
  if (status === 429) return "run the same command later, to resume; HF_TOKEN raises the limit";
  if (status >= 500) return "run the same command later, to resume";
  return "check the network, HF_ENDPOINT and HTTPS_PROXY";
}
