import { invalidOption } from "@pairmill/core/internal";
import { showLocation } from "../location.ts";

/** What `hf://[datasets/]OWNER/NAME[@REVISION][/PATH]` names. */
export interface HubPath {
  /** The location without the path. */
  root: string;
  kind: "datasets" | "models";
  /** `OWNER/NAME`. */
  repository: string;
  /** As it goes into a URL, with any slash escaped. */
  revision: string;
  /** Empty for the whole repository. */
  path: string;
}

const NAME = String.raw`\w[\w.-]*`;
const HUB_LOCATION = new RegExp(
  `^(hf://(?:(datasets|models)/)?(?!(?:datasets|models|spaces|buckets)/)(${NAME}/${NAME})(?:@([^/]+))?)(?:/(.*))?$`,
  "s",
);

export function parseHubLocation(location: string): HubPath {
  const [, root, kind, repository, revision = "main", path = ""] =
    HUB_LOCATION.exec(location) ?? [];
  // A URL would resolve dots, and so name something else.
  const hasDots = [revision, ...path.split("/")].some((part) => part === "." || part === "..");
  if (root === undefined || hasDots) {
    throw invalidOption(
      `${showLocation(location)} does not name a repository on the Hub`,
      "write hf://datasets/OWNER/NAME[@REVISION][/PATH] for a dataset, or hf://OWNER/NAME[@REVISION] for a tokenizer",
    );
  }
  return {
    root,
    kind: kind === "datasets" ? kind : "models",
    repository,
    revision: revision.split(/%2F/i).map(urlPart).join("%2F"),
    path,
  };
}

export function urlPart(name: string): string {
  return encodeURIComponent(name.toWellFormed());
}
