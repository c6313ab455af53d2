import { escapeControls } from "@pairmill/core";
import { BARE_TIKTOKEN, type BareTiktokenOptions, JSON_ONLY } from "../flags/groups.ts";
import { TOKENIZER_OPERAND } from "../flags/operands.ts";
import { print } from "../output/streams.ts";
import { jsonText } from "../output/text.ts";
import type { Command } from "./command.ts";

export const decode: Command<BareTiktokenOptions> = {
  name: "decode",
  summary: "Turn ids back into text",
  details: "A file or pipe gets the exact bytes; on a terminal, control characters are escaped.",
  operands: {
    ...TOKENIZER_OPERAND,
    "[FILE]": "ids, with white space or commas between them (default: stdin)",
  },
  groups: [BARE_TIKTOKEN, JSON_ONLY],
  examples: [
    ["Read some ids", "echo 39 68 75 75 78 | pairmill decode out"],
    ["Check a round trip", "pairmill encode out story.txt | pairmill decode out | cmp - story.txt"],
  ],

  async run([path, input = "-"], tiktoken, { reporter }) {
    const { decodeFile, loadTokenizer } = await import("@pairmill/stream");
    const chunks = decodeFile(
      await loadTokenizer(path, { ...tiktoken, onProgress: reporter.event }),
      input,
    );
    if (reporter.isJson) {
      let text = "";
      for await (const piece of textOf(chunks)) text += piece;
      await print(`${jsonText({ text })}\n`);
    } else if (process.stdout.isTTY) {
      for await (const piece of textOf(chunks)) await print(escapeControls(piece));
    } else {
      for await (const chunk of chunks) await print(chunk);
    }
  },
};

async function* textOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}
