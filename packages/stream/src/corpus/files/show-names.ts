const MAX_NAMES_SHOWN = 30;
const MAX_NAME_LENGTH = 60;

/** A name from a file, in quotes, short, and with no character that a terminal would act on. */
export function showName(name: string): string {
  const short = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
  return JSON.stringify(short).replace(/\p{Cc}/gu, "\uFFFD");
}

/** The first few, with quotes only around those that need them. */
export function listNames(all: string[]): string {
  const names = all.slice(0, MAX_NAMES_SHOWN);
  const shown = names.map((name) => (/^[\w.-]{1,60}$/.test(name) ? name : showName(name)));
  return (all.length > names.length ? [...shown, "…"] : shown).join(", ") || "none";
}
