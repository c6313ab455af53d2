// A condition takes each value as it is written. These find values whose writer may have meant
// something that gives the other answer.

import { type Notice, warning } from "../files/notice.ts";
import { showName } from "../files/show-names.ts";
import { isMissing } from "./number.ts";
import type { Condition, Literal } from "./parse-condition.ts";

/** A longer value is prose, and no label that was spelled in another way. */
const MAX_LABEL_LENGTH = 64;
/** Every number, where points mark thousands: 35, 1.200 and 0,95, but not 0.950 or 1.5. */
const WITH_THOUSANDS_POINTS = /^\s*[+-]?(\d{1,3}|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?\s*$/;
const TRUTH = /^(true|false|[01])$/i;

/** `values` are the distinct texts of the condition's field in a batch, and `passes` is its test. */
export function doubtAbout(
  condition: Condition,
  values: string[],
  passes: (value: string) => boolean,
): Notice | undefined {
  const subject = (value: string): string =>
    `\`where\`: the field ${showName(condition.field)} of a record is ${showName(value)}`;
  if (values.every((value) => WITH_THOUSANDS_POINTS.test(value) || isMissing(value))) {
    const number = values.find((value) => passes(value) !== passes(value.replaceAll(".", "")));
    if (number !== undefined) {
      const hint = "if its point marks thousands, save the column without separators";
      return warning(`${subject(number)}, which is taken for a decimal fraction`, hint);
    }
  }
  if (condition.test !== "in") return undefined;
  const bare = condition.values.filter(({ isQuoted }) => !isQuoted);
  const literals = new Map(bare.map((literal) => [loosely(literal.text), literal]));
  const truth = condition.values.every(isTruth) ? condition.values[0] : undefined;
  for (const value of values) {
    if (value.length > MAX_LABEL_LENGTH || passes(value) || isMissing(value)) continue;
    const near = truth && !TRUTH.test(value) ? truth : literals.get(loosely(value));
    if (!near) continue;
    return warning(
      `${subject(value)}, which is not taken for ${showName(near.text)}`,
      "if they mean the same, list both, as in 'lang in en, EN'; if not, put your value in double quotes",
    );
  }
  return undefined;
}

const isTruth = ({ text, isQuoted }: Literal): boolean => !isQuoted && /^(true|false)$/i.test(text);

function loosely(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .trim()
    .replace(/(?<=\p{L})([\s_-]+(?=\p{L})|\.$)/gu, "");
}
