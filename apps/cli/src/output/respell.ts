// The libraries name an option as `vocabSize`, or with a JSON value as `onError: "skip"`.
import type { Flag, FlagGroup } from "../flags/flag.ts";
import { valueWord } from "../flags/values.ts";

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** Quoted text is a user's. It is matched too, so that nothing inside it can be. */
const MENTION = new RegExp(
  String.raw`(?<![\w/.\\-])(?:${QUOTED}|\x60(\w+)(?:: ((?:${QUOTED}|[^"\x60])+))?\x60)`,
  "g",
);

/** Rewrites the options that a message names as flags. Of two with one name, the first counts. */
export function respell(message: string, groups: readonly FlagGroup[]): string {
  return message.replace(MENTION, (mention, name: string | undefined, json: string | undefined) => {
    const flag = name && groups.find(({ flags }) => Object.hasOwn(flags, name))?.flags[name];
    if (!flag) return mention;
    try {
      return json === undefined ? flag.name : spell(flag, JSON.parse(json));
    } catch {
      // What follows the name is no JSON, so this is other text that only looks like an option.
      return mention;
    }
  });
}

function spell(flag: Flag, value: unknown): string {
  if (Array.isArray(value)) return value.map((each) => spell(flag, each)).join(" ");
  if (typeof value === "boolean") return value === !flag.isOn ? flag.name : `no ${flag.name}`;
  return `${flag.name} ${valueWord(flag, value)}`;
}
