import { invalidOption } from "@pairmill/core/internal";

/** An environment variable that goes into a request. No message repeats it: it may be a secret. */
export function variable(name: string): string | undefined {
  const value = process.env[name]?.trim();
  if (!value) return undefined;
  if (/^[ -~]+$/.test(value)) return value;
  throw invalidOption(`${name} holds a character that a request cannot carry`, "set it again");
}
