import stringWidth from "string-width";
import { jsonText } from "./text.ts";

/** Rows in columns, of which the first `names` are aligned left, and the others right. */
export function aligned(table: readonly string[][], names: number): string[] {
  // A name stays on its own line, whatever it holds.
  const rows = table.map((row) => row.map((cell) => (/\p{C}/u.test(cell) ? jsonText(cell) : cell)));
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0),
  );
  function pad(cell: string, column: number): string {
    const spaces = " ".repeat(widths[column] - stringWidth(cell));
    return column < names ? cell + spaces : spaces + cell;
  }
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
