import { type ErrorCode, formatBytes, PairmillError } from "@pairmill/core";

/** A little under the longest string that browsers can hold. */
const MAX_FILE_BYTES = 500e6;
const HEAD_BYTES = 8192;
const LINE_FEED = 0x0a;

/** A file's text, without its byte-order mark. Anything but UTF-8 is refused by name. */
export async function readText(file: File): Promise<string> {
  const refusal = (code: ErrorCode, problem: string, hint: string): PairmillError =>
    new PairmillError(code, `“${file.name}” ${problem}`, { hint });

  if (file.size > MAX_FILE_BYTES) {
    const problem = `is over ${formatBytes(MAX_FILE_BYTES)}`;
    throw refusal("LIMIT_EXCEEDED", problem, "the pairmill command trains on files of any size");
  }
  const buffer = await file.arrayBuffer().catch(() => {
    const hint = "if it has been changed or moved, choose it again";
    throw refusal("READ_FAILED", "cannot be read", hint);
  });
  const bytes = new Uint8Array(buffer);
  const text = decode(bytes);

  // Text may hold the odd NUL. UTF-16 can pass for UTF-8, but is full of them.
  const head = bytes.subarray(0, HEAD_BYTES);
  const nuls = head.filter((byte) => byte === 0).length;
  if (nuls > (text === undefined ? 0 : head.length / 4)) {
    const hint = "unpack it, or save it as plain text in UTF-8";
    throw refusal("INVALID_TEXT", "is binary or UTF-16, not UTF-8 text", hint);
  }
  if (text !== undefined) return text;
  throw refusal("INVALID_TEXT", `is not UTF-8 at line ${badLine(bytes)}`, "save it as UTF-8");
}

function decode(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function badLine(bytes: Uint8Array): number {
  for (let line = 1, start = 0; ; line++) {
    const end = bytes.indexOf(LINE_FEED, start);
    if (end < 0 || decode(bytes.subarray(start, end)) === undefined) return line;
    start = end + 1;
  }
}
