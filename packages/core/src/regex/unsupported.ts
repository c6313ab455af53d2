import { PairmillError } from "../error.ts";

/** The error for a construct that Hugging Face accepts, but that has no exact translation. */
export function unsupported(construct: string, hint = "write the regex without it"): PairmillError {
  return new PairmillError("UNSUPPORTED", `${construct} is not supported`, { hint });
}

export function longFoldError([char, folded]: [string, string]): PairmillError {
  return unsupported(
    `ignoring case where "${char}" would equal "${folded}"`,
    "move that part out of (?i) and spell out its cases, as in [sS][sS]",
  );
}
