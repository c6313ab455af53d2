import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { kindOf } from "../documents/record-values.ts";
import type { InputFile } from "../files/input-file.ts";
import { showName } from "../files/show-names.ts";
import { isGrouped } from "./number.ts";

export type Expected = "number" | "time";

const HINTS: Record<Expected, string> = {
  number: "a number has no unit and no separator of thousands, as 1234.5 or 0,95",
  time: "a time is an ISO date, such as 2024-03-01 or 20240301, an epoch number or a timestamp",
};

/** A value that a step must compare, and cannot read or could read in two ways. */
export function unreadable(
  file: InputFile,
  field: string,
  value: unknown,
  expected: Expected,
): PairmillError {
  const isText = typeof value === "string";
  const shown = isText ? showName(value) : typeof value === "object" ? kindOf(value) : value;
  const isAmbiguous = isText && expected === "number" && isGrouped(value);
  const why = isAmbiguous ? "whose separator may mark thousands or decimals" : `not a ${expected}`;
  const problem = `the field ${showName(field)} of a record is ${shown}, ${why}`;
  return new PairmillError("INVALID_RECORD", `${showLocation(file.location)}: ${problem}`, {
    hint: `${HINTS[expected]}; \`onError: "skip"\` drops the records with anything else`,
  });
}
