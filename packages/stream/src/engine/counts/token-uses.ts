// A counts file remembers what its tokens are for, so that training on it gives the files that
// training on the text would.
import { PairmillError, type WordOptions } from "@pairmill/core";
import { ROLES, type TrainSettings } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { CountsFile, TokenUses } from "./info.ts";

export function tokenUsesOf({ roles, finish }: TrainSettings): TokenUses | undefined {
  const added = (finish?.tokens ?? []).flatMap(({ content, special }) => (special ? [] : content));
  const uses = { ...roles, ...(added.length > 0 && { added }) };
  return Object.keys(uses).length > 0 ? uses : undefined;
}

/** The options for the tokens that the files cut out. What `options` say of a token comes first. */
export function adoptTokens(
  files: readonly CountsFile[],
  cut: readonly string[],
  options: WordOptions,
): WordOptions {
  const given = options.added ?? [];
  const roles = ROLES.map((role) => {
    const token = options[role] ?? agreedUse(files, role);
    return [role, options[role] ?? (token && given.includes(token) ? undefined : token)] as const;
  });
  const claimed = new Set([
    ...(options.specials ?? []),
    ...roles.map(([, token]) => token),
    ...given,
  ]);
  const kept = (agreedUse(files, "added") ?? []).filter((token) => !claimed.has(token));
  const added = new Set([...kept, ...given]);
  return {
    ...Object.fromEntries(roles),
    specials: options.specials ?? cut.filter((token) => !added.has(token)),
    added: [...added],
  };
}

function agreedUse<Name extends keyof TokenUses>(
  files: readonly CountsFile[],
  name: Name,
): TokenUses[Name] {
  const shown = (file: CountsFile): string => JSON.stringify(file.tokens?.[name]);
  const [first, ...others] = files.filter(({ tokens }) => tokens?.[name] !== undefined);
  const other = others.find((file) => shown(file) !== shown(first));
  if (!other) return first?.tokens?.[name];
  throw new PairmillError(
    "MISMATCH",
    `${showLocation(first.location)} was counted with \`${name}\` ${shown(first)}, and ${showLocation(other.location)} with ${shown(other)}`,
    { hint: "count them again with the same options" },
  );
}
