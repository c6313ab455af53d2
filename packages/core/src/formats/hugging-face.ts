// Hugging Face's tokenizer.json.
import { type Components, forEachMerge, type JsonObject, type Model } from "../tokenizer/model.ts";
import { readComponents } from "./components.ts";
import { configFor, configText } from "./config.ts";
import { listAt, malformed, objectAt, parseObject, quote, textAt, unsupported } from "./fields.ts";
import {
  addedTokenEntry,
  quoteAll,
  readAddedTokens,
  readMerges,
  readVocab,
  vocabText,
} from "./vocabulary.ts";

const INDENT = "\n      ";

const UNSUPPORTED_OPTIONS = [
  "byte_fallback",
  "dropout",
  "continuing_subword_prefix",
  "end_of_word_suffix",
];

export function readHuggingFace(json: string | object, config?: string | object): Model {
  const file = parseObject(json, "tokenizer.json");
  const bpe = objectAt(file.model, "the model of tokenizer.json");
  refuseUnsupported(file, bpe);
  const { normalizer = null, pre_tokenizer = null, post_processor = null, decoder = null } = file;
  const components: Components = structuredClone({
    normalizer,
    pre_tokenizer,
    post_processor,
    decoder,
  });
  const pipeline = readComponents(components);
  const { tokens, ids } = readVocab(objectAt(bpe.vocab, "model.vocab"));
  const listedSize = tokens.length;
  const merges = readMerges(listAt(bpe.merges, "model.merges"), ids);
  const unkId = bpe.unk_token ? ids.get(textAt(bpe.unk_token, "model.unk_token")) : null;
  // An unknown token that is missing does no harm while every byte has an id.
  if (unkId === undefined && pipeline.alphabet === "chars") {
    throw malformed(`the unknown token ${quote(bpe.unk_token)} is not in the vocabulary`);
  }
  return {
    ...pipeline,
    tokens,
    merges,
    added: readAddedTokens(listAt(file.added_tokens ?? [], "added_tokens"), tokens, ids),
    listedSize,
    unkId: unkId ?? null,
    ignoreMerges: bpe.ignore_merges === true,
    components,
    config:
      config === undefined
        ? configFor({})
        : structuredClone(parseObject(config, "tokenizer_config.json")),
  };
}

function refuseUnsupported(file: JsonObject, bpe: JsonObject): void {
  if ((file.version ?? "1.0") !== "1.0") {
    throw unsupported(`version ${quote(file.version)} of tokenizer.json`, "upgrade Pairmill");
  }
  // Early files name no type.
  const type =
    bpe.type ?? (bpe.merges ? "BPE" : Array.isArray(bpe.vocab) ? "Unigram" : "WordPiece");
  if (type !== "BPE") throw unsupported(`the model ${quote(type)}`);
  for (const option of UNSUPPORTED_OPTIONS) if (bpe[option]) throw unsupported(`model.${option}`);
  if (bpe.fuse_unk && bpe.unk_token) throw unsupported("model.fuse_unk");
  for (const field of ["truncation", "padding"]) {
    if (file[field]) throw unsupported(field, `set "${field}" to null in tokenizer.json`);
  }
}

export function writeHuggingFace(model: Model): Record<string, string> {
  return {
    "tokenizer.json": tokenizerText(model),
    "tokenizer_config.json": configText(model.config),
  };
}

/** One line for each token and each merge, so that two files can be compared line by line. */
export function tokenizerText(model: Model): string {
  const head = {
    version: "1.0",
    truncation: null,
    padding: null,
    added_tokens: model.added.map((token) => ({ id: token.id, ...addedTokenEntry(token) })),
    ...model.components,
    model: {
      type: "BPE",
      dropout: null,
      unk_token: model.unkId === null ? null : model.tokens[model.unkId],
      continuing_subword_prefix: null,
      end_of_word_suffix: null,
      fuse_unk: false,
      byte_fallback: false,
      ignore_merges: model.ignoreMerges,
    },
  };
  const quoted = quoteAll(model.tokens);
  const closing = "\n  }\n}";
  return `${JSON.stringify(head, null, 2).slice(0, -closing.length)},
    "vocab": {${INDENT}${vocabText(quoted, model.listedSize, `,${INDENT}`)}
    },
    "merges": ${mergesText(model, quoted)}${closing}\n`;
}

function mergesText(model: Model, quoted: string[]): string {
  const parts: string[] = [];
  const separator = `],${INDENT}[`;
  forEachMerge(model, (left, right) => parts.push(quoted[left], ", ", quoted[right], separator));
  parts.pop();
  return parts.length === 0 ? "[]" : `[${INDENT}[${parts.join("")}]\n    ]`;
}
