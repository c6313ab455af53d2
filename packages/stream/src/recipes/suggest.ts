/** A hint for a name that is none of these: the one that it nearly spells, or else all of them. */
export function suggest(name: string, names: readonly string[]): string {
  const letters = (text: string): string[] => [...text.toLowerCase().replace(/[-_]/g, "")];
  // The letters that either has and the other lacks: small for a slip, a swap or another case style.
  const difference = (other: string): number => {
    const rest = letters(other);
    let extra = 0;
    for (const letter of letters(name)) {
      if (rest.includes(letter)) rest.splice(rest.indexOf(letter), 1);
      else extra++;
    }
    return extra + rest.length;
  };
  const [best] = names.toSorted((a, b) => difference(a) - difference(b));
  const isClose = difference(best) <= (name.length > 4 ? 2 : 1);
  return isClose ? `did you mean ${best}?` : `choose one of ${names.join(", ")}`;
}
