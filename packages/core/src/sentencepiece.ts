// The entry `@pairmill/core/sentencepiece`. It stands apart because it needs a protobuf library.
export {
  fromSentencePiece,
  toSentencePiece,
  withSentencePiece,
} from "./sentencepiece/model-file.ts";
