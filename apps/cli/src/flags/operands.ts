export const CORPUS_OPERAND = {
  "<INPUT...>": "files, folders, globs, hf://, https:// or s3:// URLs, or - for stdin",
};

export const TOKENIZER_OPERAND = {
  "<TOKENIZER>":
    "a folder, hf://OWNER/NAME, or a tokenizer.json, vocab.json, .model or .tiktoken file",
};
