// The corpus that the fixtures were recorded on. Files may be added, but none may change.

const LINES = [
  "We're told it's the miller's mill, and THEY'LL grind 12345 sacks for $6,789.00 by 2024-03-01.",
  "The miller mills the meal;   the mill wheel turns\tand turns... <|end|> Then the wheel stops!",
  "Le café du meunier, le cafe\u0301 de la meunie\u0300re: ﬁn ½ ①, ＡＢＣ.",
  "Мельник мелет муку, и мельница мелет. चक्की में आटा पिसता है, चक्की चलती है।",
  "水車小屋の水車が回る。磨坊的水车转动。🌾🌾 👩‍🌾",
  "function grindMill(millStone) {\r\n    return millStone.turn(1000) / HTTPServer;\r\n}",
];

const RECORDS = [...LINES, ...LINES.slice(0, 3)].map((text, index) => ({
  text,
  title: `Mill ${index} of the miller`,
  meta: { body: text.toUpperCase() },
  score: index / 10,
  at: `${2016 + index}-06-01`,
}));

const table = (separator: string) =>
  RECORDS.map(({ text, score }) => `${score}${separator}"${text}"\n`).join("");

export const CORPUS: Record<string, string | Buffer> = {
  "a.txt": `${LINES.join("\n")}\n\n${LINES.toReversed().join("\n\n")}\n`,
  "latin.txt": Buffer.from("le caf\xe9 du meunier, le caf\xe9 du march\xe9\n", "latin1"),
  "a.jsonl": RECORDS.map((record) => `${JSON.stringify(record)}\n`).join(""),
  "a.json": JSON.stringify(RECORDS),
  "a.csv": `score,text\n${table(",")}`,
  "a.tsv": `score\ttext\n${table("\t")}`,
};
