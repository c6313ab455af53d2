import type { FinishSettings } from "../finish/settings.ts";
import { configFor, withoutAddedTokens } from "../formats/config.ts";
import type { Learned } from "../learn/learned.ts";
import {
  type AddedToken,
  appendMerges,
  type Model,
  PLAIN_BPE,
  specialToken,
} from "../tokenizer/model.ts";
import { renumber } from "../tokenizer/renumber.ts";
import type { PieceSettings } from "./options.ts";
import { DEFAULT_NORMALIZER, LLAMA_TRAINER, META_SPACE, metaPieces } from "./pieces.ts";
import { piecePipeline, type Spacing, spacingOf } from "./pipeline.ts";
import { userDefinedFlags } from "./user-pieces.ts";

/** Learning numbers the alphabet before the merged pieces, and SentencePiece after them. */
export function modelOfLearnedPieces(
  { words, roles, learning, chars, merges }: Learned,
  settings: PieceSettings,
): Model {
  const meta = metaPieces(words.specials, settings);
  const alphabet = (chars ?? []).map((codePoint) => String.fromCodePoint(codePoint));
  const learned = appendMerges(
    { tokens: [...meta, ...alphabet], merges: new Uint32Array() },
    merges,
  );
  const merged = learned.tokens.slice(meta.length + alphabet.length) as string[];
  const model: Model = {
    ...PLAIN_BPE,
    ...learned,
    pipeline: piecePipeline(trainedSpacing(settings)),
    added: words.specials.map((content, id) => specialToken(id, content)),
    unkId: words.specials.indexOf(roles.unkToken as string),
    fuseUnk: true,
    byteFallback: settings.byteFallback,
    config: configFor(roles),
    sentencepiece: {
      pieces: [],
      trainer: {
        ...LLAMA_TRAINER,
        characterCoverage: learning.characterCoverage ?? LLAMA_TRAINER.characterCoverage,
        maxSentencepieceLength: learning.maxTokenChars ?? LLAMA_TRAINER.maxSentencepieceLength,
        splitDigits: settings.splitDigits,
        splitByUnicodeScript: settings.splitScripts,
      },
      normalizer: DEFAULT_NORMALIZER,
    },
  };
  return renumber(model, [...meta, ...merged, ...alphabet]);
}

/** Makes user-defined pieces of the added tokens. They follow the control pieces, first or last. */
export function finishingOfPieces(
  finish: FinishSettings,
  settings: PieceSettings,
  { base, like }: { base?: Model; like?: Model },
): FinishSettings {
  // With no `.model` file to agree with, an added token is what it is in `tokenizers`.
  if (base && !base.sentencepiece) return finish;
  const { normalizer, pre_tokenizer } =
    (base ?? like)?.pipeline ?? piecePipeline(trainedSpacing(settings));
  const spacing = spacingOf(normalizer);
  const flags = spacing && userDefinedFlags(spacing);
  const specialsAt = finish.specialsAt === "last" ? "last" : null;
  if (!flags || (flags.verbatim && pre_tokenizer)) return { ...finish, specialsAt };

  const inherited = new Set((base ?? like)?.added.map(({ content }) => content));
  // Gemma's runs of ▁ are added tokens that spaces reach only through merges, which a new vocabulary lacks.
  const isChanged = ({ content, special }: AddedToken): boolean =>
    !special && (!inherited.has(content) || (!base && content.includes(META_SPACE)));
  const changed = new Set(finish.tokens.filter(isChanged).map(({ content }) => content));
  return {
    ...finish,
    specialsAt,
    tokens: finish.tokens.map((token) =>
      changed.has(token.content) ? { ...token, ...flags } : token,
    ),
    ...(finish.like && {
      like: { ...finish.like, config: withoutAddedTokens(finish.like.config, changed) },
    }),
  };
}

function trainedSpacing({ prefixSpace }: PieceSettings): Spacing {
  return { addDummyPrefix: prefixSpace, removeExtraWhitespaces: false };
}
