/**
 * What a listing of commands lets a user type, as one fact a line. A flag that gains a choice or
 * begins to repeat adds a fact, and one that becomes required loses one.
 */
export function usagesIn(listing: string): string[] {
  return listing.split("\n\n").flatMap((section) => {
    const [head, ...flags] = section.trim().split("\n");
    const [, command, ...operands] = head.split(" ");
    const facts = [
      ...operands.flatMap((operand, index) => operandFacts(operand, `operand ${index + 1}`)),
      ...flags.flatMap(flagFacts),
    ];
    return facts.map((fact) => `${command} ${fact}`);
  });
}

function operandFacts(operand: string, name: string): string[] {
  return [
    name,
    ...(operand.includes("...") ? [`${name} repeats`] : []),
    ...(operand.startsWith("[") ? [`${name} is optional`] : []),
  ];
}

function flagFacts(line: string): string[] {
  const [, short, name, value, rest, fallback] =
    /^ *(?:(-\w), )?(--[\w-]+)( <.+?>)?(.*?)(?: \((.*)\))?$/.exec(line) ?? [];
  const words = rest.split(/[ |]/).filter(Boolean);
  return [
    value ? "takes a value" : "takes no value",
    ...(short ? [`is also ${short}`] : []),
    ...(words.includes("required") ? [] : ["is optional"]),
    ...words.filter((word) => word !== "required"),
    // A default of several words is a description, which may be reworded.
    ...(fallback && !fallback.includes(" ") ? [`defaults to ${fallback}`] : []),
  ].map((fact) => `${name} ${fact}`);
}
