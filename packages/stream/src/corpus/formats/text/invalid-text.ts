import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";

interface BadPlace {
  location: string;
  encoding: string;
  /** From 1. Unknown far into a huge file. */
  line?: number;
  /** Unknown where the text was converted from another encoding. */
  byte?: { offset: number; value: number };
}

export function invalidText({ location, encoding, line, byte }: BadPlace): PairmillError {
  const place = [showLocation(location)];
  if (line !== undefined) place.push(`line ${formatCount(line)}`);
  if (byte) place.push(`byte ${formatCount(byte.offset)}`);
  const culprit = byte ? `0x${byte.value.toString(16).toUpperCase()} is` : "some bytes are";
  const message = `${place.join(", ")}: ${culprit} not valid ${encoding.toUpperCase()}`;
  const example = encoding === "utf-8" ? ", such as windows-1252" : "";
  return new PairmillError("INVALID_TEXT", message, {
    hint: `pass the file's --encoding${example}; or --on-error skip to drop bad lines, or --on-error replace to mend them`,
  });
}
