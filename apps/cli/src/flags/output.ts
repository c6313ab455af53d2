import type { Flag } from "./flag.ts";
import { text } from "./values.ts";

export function outputFlag(label: string, help: string): Flag<string> {
  return { name: "--output", short: "-o", value: text(label), isRequired: true, help };
}
