import type { Flag } from "../flags/flag.ts";
import { LEARNING, WORDS } from "../flags/groups.ts";
import { listOf } from "./amounts.ts";
import { shellWord } from "./text.ts";

/** Settings as the flags that give them, quoted for a shell. Defaults are left out, except the pattern. */
export function showSettings(settings: object): string {
  const flags: Record<string, Flag | undefined> = { ...WORDS.flags, ...LEARNING.flags };
  const parts = Object.entries(settings).map(([key, value]) => {
    const flag = flags[key];
    if (!flag || (key !== "pattern" && value === flag.default)) return "";
    if (value === !flag.isOn) return flag.name;
    return listOf(
      [value].flat().map((each) => `${flag.name} ${shellWord(String(each))}`),
      " ",
    );
  });
  return parts.filter(Boolean).join(" ");
}
