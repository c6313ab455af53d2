export const CORPUS_OPERAND = { "<INPUT...>": "files, folders, globs, or - for stdin" };

export const TOKENIZER_OPERAND = {
  "<TOKENIZER>": "a folder, or a tokenizer.json, vocab.json or .tiktoken file",
};
