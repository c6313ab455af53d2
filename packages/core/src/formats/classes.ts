// The byte-level tokenizer classes of `transformers`. A class supplies what a folder's files leave out.
import type { JsonObject } from "../tokenizer/model.ts";
import type { PatternName } from "../words/patterns.ts";
import { END_OF_TEXT } from "./config.ts";

export interface TokenizerClass {
  name: string;
  /** The `model_type`s of config.json that choose it, where no file names a class. */
  modelTypes: string;
  /** The members of tokenizer_config.json that it fills in. */
  defaults: JsonObject;
  pattern: PatternName;
  normalize: "nfc" | null;
  /** What it puts around a text, if `add_bos_token` and `add_eos_token` do not decide that. */
  wraps?: "cls and sep" | "transcript";
}

const GPT2_ROLES = { bos_token: END_OF_TEXT, eos_token: END_OF_TEXT, unk_token: END_OF_TEXT };
const QWEN_ROLES = { eos_token: END_OF_TEXT, unk_token: END_OF_TEXT, pad_token: END_OF_TEXT };

export const GPT2_CLASS: TokenizerClass = {
  name: "GPT2Tokenizer",
  modelTypes: "gpt2 gpt_neo gptj gpt_bigcode codegen opt phi starcoder2 dbrx",
  defaults: GPT2_ROLES,
  pattern: "gpt2",
  normalize: null,
};

export const ROBERTA_CLASS: TokenizerClass = {
  ...GPT2_CLASS,
  name: "RobertaTokenizer",
  modelTypes: "roberta roberta-prelayernorm bart longformer data2vec-text clap ibert lilt mra",
  defaults: {
    bos_token: "<s>",
    eos_token: "</s>",
    pad_token: "<pad>",
    unk_token: "<unk>",
    sep_token: "</s>",
    cls_token: "<s>",
    mask_token: "<mask>",
  },
  wraps: "cls and sep",
};

const CLASSES: TokenizerClass[] = [
  GPT2_CLASS,
  ROBERTA_CLASS,
  { ...GPT2_CLASS, name: "CodeGenTokenizer", modelTypes: "" },
  { ...ROBERTA_CLASS, name: "BartTokenizer", modelTypes: "" },
  { ...ROBERTA_CLASS, name: "LongformerTokenizer", modelTypes: "" },
  { ...GPT2_CLASS, name: "WhisperTokenizer", modelTypes: "whisper", wraps: "transcript" },
  {
    name: "GPTNeoXTokenizer",
    modelTypes: "gpt_neox mamba mamba2 falcon_mamba mpt olmo olmoe rwkv xlstm",
    defaults: { ...GPT2_ROLES, pad_token: "<|padding|>" },
    pattern: "gpt2",
    normalize: "nfc",
  },
  {
    name: "Qwen2Tokenizer",
    modelTypes:
      "qwen2 qwen2_moe qwen2_vl qwen2_5_vl qwen2_5_omni qwen2_audio qwen3 qwen3_moe qwen3_next qwen3_vl qwen3_vl_moe",
    defaults: QWEN_ROLES,
    pattern: "qwen2",
    normalize: "nfc",
  },
];

export function classNamed(name: unknown): TokenizerClass | undefined {
  return CLASSES.find((known) => known.name === String(name).replace(/Fast$/, ""));
}

export function classOfModel(modelType: unknown): TokenizerClass | undefined {
  if (!modelType) return undefined;
  return CLASSES.find(({ modelTypes }) => modelTypes.split(" ").includes(String(modelType)));
}
