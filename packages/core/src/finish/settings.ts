import { roleFields } from "../formats/config.ts";
import { invalidOption } from "../option.ts";
import { checkOptions } from "../option-table.ts";
import { type AddedToken, type JsonObject, type Model, specialToken } from "../tokenizer/model.ts";
import { type Roles, rolesOf, type WordOptions, type WordSettings } from "../words/settings.ts";
import { checkChatTemplate, FINISH_OPTIONS, type FinishOptions } from "./options.ts";

/** What a new vocabulary takes over from the tokenizer that it is like. */
export type Likeness = Pick<Model, "pipeline" | "ignoreMerges" | "fuseUnk" | "config">;

/** All that turns learned merges into the tokenizer that ships. Plain JSON. */
export interface FinishSettings {
  /** Every token that is cut out of the text, with its flags. The ids mean nothing. */
  tokens: AddedToken[];
  reserved: number;
  /** Null keeps the ids as they were learned, and puts new tokens after them. */
  specialsAt: "first" | "last" | null;
  /** Null leaves that end of the text to the post-processor that there is. */
  addBos: boolean | null;
  addEos: boolean | null;
  /** Members to set in tokenizer_config.json. */
  config: JsonObject;
  like?: Likeness;
}

interface Start {
  words: WordSettings;
  /** The roles that the finished tokenizer has. */
  roles: Roles;
  base?: Model;
  like?: Model;
}

/** Undefined if the learned tokenizer is finished as it is. */
export function finishSettings(
  options: WordOptions & FinishOptions,
  { words, roles, base, like }: Start,
): FinishSettings | undefined {
  const checked = checkOptions(FINISH_OPTIONS, options);
  const { reserved, specialsAt, addBos, addEos, chatTemplate, modelMaxLength } = checked;
  if (addBos && !roles.bosToken) throw needsRole("addBos", "bosToken");
  if (addEos && !roles.eosToken) throw needsRole("addEos", "eosToken");
  if (base && specialsAt === "first") {
    throw invalidOption(
      '`specialsAt: "first"` would move the ids of `base`',
      "leave it out: new special tokens follow the new merges",
      "specialsAt",
    );
  }
  const hasNewTokens = base ? words.specials.length > base.added.length : options.added?.length;
  const hasNewRoles = base && Object.keys(rolesOf(options)).length > 0;
  if (
    !like &&
    !hasNewTokens &&
    !hasNewRoles &&
    Object.values(checked).every((value) => value === null)
  )
    return undefined;
  return {
    tokens: flaggedTokens(words.specials, options, (base ?? like)?.added ?? []),
    reserved: reserved ?? 0,
    specialsAt: base ? null : (specialsAt ?? "first"),
    addBos,
    addEos,
    config: {
      ...roleFields(rolesOf(options)),
      ...(modelMaxLength !== null && { model_max_length: modelMaxLength }),
      ...(chatTemplate !== null && { chat_template: checkChatTemplate(chatTemplate) }),
    },
    ...(like && { like: likenessOf(like) }),
  };
}

function flaggedTokens(
  contents: readonly string[],
  { added = [] }: WordOptions,
  inherited: readonly AddedToken[],
): AddedToken[] {
  const had = new Map(inherited.map((token) => [token.content, token]));
  const ordinary = new Set(added);
  return contents.map(
    (content) =>
      had.get(content) ?? { ...specialToken(0, content), special: !ordinary.has(content) },
  );
}

function likenessOf({ pipeline, ignoreMerges, fuseUnk, config }: Model): Likeness {
  const { vocab_size: _, ...lasting } = config;
  return { pipeline, ignoreMerges, fuseUnk, config: lasting };
}

function needsRole(name: string, role: string): Error {
  return invalidOption(`\`${name}\` needs \`${role}\``, "name the token to add", name);
}
