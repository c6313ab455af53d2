// The bytes of a `.model` file. Only the entry `@pairmill/core/sentencepiece` imports this, so that
// other bundles are free of the protobuf library.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { messageOf } from "../error.ts";
import { malformed, quote, unsupported } from "../formats/fields.ts";
import {
  DEFAULT_NORMALIZER,
  DEFAULT_TRAINER,
  type NormalizerSpec,
  type Piece,
  type PieceModel,
  PieceType,
  type TrainerSpec,
} from "./pieces.ts";

const WIRE_TYPES = {
  bool: WireType.Varint,
  int32: WireType.Varint,
  float: WireType.Bit32,
  string: WireType.LengthDelimited,
  bytes: WireType.LengthDelimited,
};
type Scalar = keyof typeof WIRE_TYPES;

/** The number, name and type of each field that is used. Any others are skipped. */
type Schema<Message> = Map<number, [name: keyof Message, type: Scalar]>;

const PIECE: Schema<Piece> = new Map([
  [1, ["piece", "string"]],
  [2, ["score", "float"]],
  [3, ["type", "int32"]],
]);
const DEFAULT_PIECE: Piece = { piece: "", score: 0, type: PieceType.Normal };

const TRAINER: Schema<TrainerSpec> = new Map([
  [3, ["modelType", "int32"]],
  [4, ["vocabSize", "int32"]],
  [10, ["characterCoverage", "float"]],
  [20, ["maxSentencepieceLength", "int32"]],
  [21, ["splitByUnicodeScript", "bool"]],
  [22, ["splitByWhitespace", "bool"]],
  [23, ["splitByNumber", "bool"]],
  [24, ["treatWhitespaceAsSuffix", "bool"]],
  [25, ["splitDigits", "bool"]],
  [26, ["allowWhitespaceOnlyPieces", "bool"]],
  [35, ["byteFallback", "bool"]],
  [40, ["unkId", "int32"]],
  [41, ["bosId", "int32"]],
  [42, ["eosId", "int32"]],
  [43, ["padId", "int32"]],
  [44, ["unkSurface", "string"]],
  [45, ["unkPiece", "string"]],
  [46, ["bosPiece", "string"]],
  [47, ["eosPiece", "string"]],
  [48, ["padPiece", "string"]],
]);

const NORMALIZER: Schema<NormalizerSpec> = new Map([
  [1, ["name", "string"]],
  [2, ["precompiledCharsmap", "bytes"]],
  [3, ["addDummyPrefix", "bool"]],
  [4, ["removeExtraWhitespaces", "bool"]],
  [5, ["escapeWhitespaces", "bool"]],
]);

/** The fields of the file itself, each of which is a message. */
const ModelField = { Piece: 1, Trainer: 2, Normalizer: 3, Denormalizer: 5 };

// The library's own decoder would drop U+FEFF, which is a piece of Llama 2.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function decodePieceModel(bytes: Uint8Array): PieceModel {
  const pieces: Piece[] = [];
  let trainer: TrainerSpec | undefined;
  let normalizer: NormalizerSpec | undefined;
  let denormalizer = DEFAULT_NORMALIZER;
  try {
    for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
      const [field, wireType] = reader.tag();
      if (wireType !== WireType.LengthDelimited) {
        reader.skip(wireType, field);
        continue;
      }
      const message = reader.bytes();
      if (field === ModelField.Piece) pieces.push(decode(message, PIECE, DEFAULT_PIECE));
      if (field === ModelField.Trainer) trainer = decode(message, TRAINER, DEFAULT_TRAINER);
      if (field === ModelField.Normalizer)
        normalizer = decode(message, NORMALIZER, DEFAULT_NORMALIZER);
      if (field === ModelField.Denormalizer)
        denormalizer = decode(message, NORMALIZER, DEFAULT_NORMALIZER);
    }
  } catch (cause) {
    throw malformed(`the SentencePiece model is damaged: ${messageOf(cause)}`, cause);
  }
  // These come last, so a file that was cut between two fields lacks them.
  if (!trainer || !normalizer) {
    const missing = trainer ? "normalizer_spec" : "trainer_spec";
    throw malformed(`the SentencePiece model has no ${missing}, as if it were cut short`);
  }
  if (denormalizer.precompiledCharsmap.length > 0) {
    throw unsupported(`SentencePiece's denormalization rule ${quote(denormalizer.name)}`);
  }
  return { pieces, trainer, normalizer };
}

export function encodePieceModel({ pieces, trainer, normalizer }: PieceModel): Uint8Array {
  const writer = new BinaryWriter();
  for (const piece of pieces) encode(writer, ModelField.Piece, PIECE, piece);
  encode(writer, ModelField.Trainer, TRAINER, trainer);
  encode(writer, ModelField.Normalizer, NORMALIZER, normalizer);
  return writer.finish();
}

function decode<Message>(bytes: Uint8Array, schema: Schema<Message>, defaults: Message): Message {
  const message: Record<keyof Message, unknown> = { ...defaults };
  for (const reader = new BinaryReader(bytes); reader.pos < reader.len; ) {
    const [field, wireType] = reader.tag();
    const known = schema.get(field);
    if (!known) {
      reader.skip(wireType, field);
      continue;
    }
    const [name, type] = known;
    if (wireType !== WIRE_TYPES[type]) throw new TypeError(`${String(name)} has the wrong type`);
    if (type === "string") message[name] = utf8.decode(reader.bytes());
    // A view would keep the whole file alive, and take it along to every thread.
    else message[name] = type === "bytes" ? Uint8Array.from(reader.bytes()) : reader[type]();
  }
  return message as Message;
}

function encode<Message>(
  writer: BinaryWriter,
  field: number,
  schema: Schema<Message>,
  message: Message,
): void {
  writer.tag(field, WireType.LengthDelimited).fork();
  for (const [number, [name, type]] of schema) {
    writer.tag(number, WIRE_TYPES[type])[type](message[name] as never);
  }
  writer.join();
}
