import type { FlagGroup } from "./flag.ts";

/** The program takes these for its reporter; commands never see them. */
export interface ReportOptions {
  json?: boolean;
  quiet?: boolean;
}

export const REPORTING: FlagGroup<ReportOptions> = {
  title: "Reporting",
  flags: {
    json: { name: "--json", help: "print the result as one object, and progress as JSON lines" },
    quiet: { name: "--quiet", short: "-q", help: "print no progress or summary; warnings stay" },
  },
};

/** For commands that have a result and no progress. */
export const JSON_ONLY: FlagGroup<Pick<ReportOptions, "json">> = {
  title: REPORTING.title,
  flags: { json: { name: "--json", help: "print the result as one object" } },
};
