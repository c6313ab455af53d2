import { decodeKeepingBytes } from "../../unicode/kept-bytes.ts";
import type { Decoder } from "../component.ts";

const BYTE_TOKEN = /^<0x[0-9a-fA-F]{2}>$/;

/** The token that stands for a byte of a character that the alphabet lacks. */
export function byteToken(byte: number): string {
  return `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`;
}

/** Decodes each run of byte tokens. If any of a run is invalid, each of its bytes is U+FFFD. */
export const byteFallbackDecoder: Decoder = (tokens, keepsBytes) => {
  const pieces: string[] = [];
  const run: number[] = [];
  const endRun = (): void => {
    const bytes = Uint8Array.from(run.splice(0));
    const text = decodeKeepingBytes(bytes);
    if (keepsBytes || text.isWellFormed()) pieces.push(text);
    else for (let i = 0; i < bytes.length; i++) pieces.push("\ufffd");
  };
  for (const token of tokens) {
    if (token.length === 6 && BYTE_TOKEN.test(token)) {
      run.push(Number(token.slice(1, 5)));
    } else {
      if (run.length > 0) endRun();
      pieces.push(token);
    }
  }
  if (run.length > 0) endRun();
  return pieces;
};
