import { type EncodeOptions, PairmillError, quoteBytes, type Tokenizer } from "@pairmill/core";
import { ENCODE_OPTIONS, option } from "@pairmill/stream/options";
import { flagGroup } from "../flags/flag.ts";
import { BARE_TIKTOKEN, type BareTiktokenOptions, JSON_ONLY } from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { print } from "../output/streams.ts";
import { jsonText } from "../output/text.ts";
import type { Command } from "./command.ts";

/** No one string could hold the ids of a large file. */
const IDS_PER_WRITE = 65536;

export const encode: Command<EncodeOptions & BareTiktokenOptions & { tokens?: boolean }> = {
  name: "encode",
  summary: "Turn text into ids",
  details: "They are printed on one line, with spaces between them.",
  operands: { ...TOKENIZER_OPERAND, "[FILE]": "UTF-8 text (default: stdin)" },
  groups: [
    flagGroup("Encoding", {
      tokens: option.switch("print a line for each token: its id and its text"),
      ...ENCODE_OPTIONS,
      postProcess: option.switch("add the tokens that its post-processor adds, such as <s>"),
    }),
    BARE_TIKTOKEN,
    JSON_ONLY,
  ],
  examples: [
    ["See how a text is split", "echo 'Hello, world' | pairmill encode out --tokens"],
    ["Count the tokens of a file", "pairmill encode out story.txt | wc -w"],
  ],

  async run([path, input = "-"], { tokens, allowSpecial, postProcess, ...tiktoken }, { reporter }) {
    const { encodeFile, loadTokenizer } = await import("@pairmill/stream");
    const tokenizer = await loadTokenizer(path, { ...tiktoken, onProgress: reporter.event });
    const options = { allowSpecial, postProcess, onProgress: reporter.event };
    const ids = await encodeFile(tokenizer, input, options).catch(suggestStdin);
    if (reporter.isJson) {
      await printEach(ids, String, { before: '{"ids":[', between: ",", after: "]" });
      const spell = (id: number): string => jsonText(tokenizer.idToToken(id));
      if (tokens) await printEach(ids, spell, { before: ',"tokens":[', between: ",", after: "]" });
      await print("}\n");
    } else if (tokens) {
      await printEach(ids, (id) => `${id}\t${quoteBytes(bytesOf(tokenizer, id))}\n`);
    } else {
      await printEach(ids, String, { between: " ", after: "\n" });
    }
  },
};

/** A token's bytes after another token, since some decoders strip a space from the first. */
function bytesOf(tokenizer: Tokenizer, id: number): Uint8Array {
  return tokenizer.decodeBytes([id, id]).subarray(tokenizer.decodeBytes([id]).length);
}

/** A FILE that is missing is often the text itself. */
function suggestStdin(cause: unknown): never {
  if (!(cause instanceof PairmillError) || cause.code !== "INPUT_NOT_FOUND") throw cause;
  const hint = "check the path, or pipe the text in: echo 'some text' | pairmill encode TOKENIZER";
  throw new PairmillError(cause.code, cause.message, { hint, cause });
}

async function printEach(
  ids: Uint32Array,
  show: (id: number) => string,
  { before = "", between = "", after = "" } = {},
): Promise<void> {
  const shown = new Map<number, string>();
  await print(before);
  for (let start = 0; start < ids.length; start += IDS_PER_WRITE) {
    let text = "";
    for (let i = start; i < Math.min(ids.length, start + IDS_PER_WRITE); i++) {
      if (!shown.has(ids[i])) shown.set(ids[i], show(ids[i]));
      text += (i > 0 ? between : "") + shown.get(ids[i]);
    }
    await print(text);
  }
  await print(after);
}
