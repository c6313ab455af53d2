import { PairmillError } from "@pairmill/core";
import { wantedFields } from "../../documents/field-path.ts";
import type { ReadSettings } from "../../documents/options.ts";
import type { Field } from "../../documents/reader.ts";
import type { Declared } from "../../files/input-file.ts";
import { showName } from "../../files/show-names.ts";
import { chooseTextFields, folded, nameOfField } from "../text-field.ts";
import type { Dialect } from "./rows.ts";
import {
  evenness,
  headerRowIn,
  holdsWords,
  isDoubtfulName,
  looksLikeData,
  mayBeHeader,
  namesText,
  rowsIn,
  sampleRow,
} from "./sample-rows.ts";

/** How a table is laid out. */
export interface Header extends Dialect {
  names: string[];
  textColumns: number[];
  /** Whether a space follows each delimiter, and so is no part of a cell. */
  isSpaced: boolean;
  /** The offset of the first row of data. */
  end: number;
  /** How many rows above the header hold anything, such as a title. */
  titleRows: number;
}

/** What is known of a table before it is looked at. */
interface Known extends Declared {
  usualDelimiter: number;
  settings: ReadSettings;
  /** The file, as messages show it. */
  place: string;
}

const DELIMITERS = [...Buffer.from(",;\t|")];
/** A first line that tells Excel the delimiter. */
const SEP_LINE = /^sep=([\t -~])[\r\n]+/i;

/** Finds the delimiter and the header in a file's start. Undefined if that holds no whole row. */
export function findHeader(sample: Buffer, isWhole: boolean, known: Known): Header | undefined {
  const { settings, place, columnNames } = known;
  const wanted = wantedFields(settings);
  const hasQuoting = settings.quoting !== "none";
  const [sepLine = "", stated = known.delimiter] =
    SEP_LINE.exec(sample.toString("latin1", 0, 8)) ?? [];
  const layouts = delimitersFor({ ...known, delimiter: stated }).map((delimiter) => {
    const rows = rowsIn(sample, sepLine.length, { delimiter, hasQuoting }, isWhole);
    if (!columnNames) return { delimiter, ...headerRowIn(rows, wanted) };
    const all = [sampleRow(columnNames, sepLine.length), ...rows];
    return { delimiter, rows: all, index: 0, isNamed: true, score: evenness(all) };
  });
  const { delimiter, rows, index, isNamed } = layouts.reduce((a, b) => (b.score > a.score ? b : a));
  if (index < 0) return undefined;

  const names = rows[index].cells.map((name) => name.trim());
  const data = rows.slice(index + 1).filter((row) => row.filled > 0);
  if (!isNamed && !isWhole && data.length === 0) return undefined;
  if (!isNamed && looksLikeData(names)) throw noHeader(place, names);
  if (!isNamed && isDoubtfulName(rows.slice(index))) throw noHeader(place, names, "may be");
  const isDeclared = isNamed && (wanted.length > 0 || names.map(folded).includes("text"));
  const rival = rows.slice(0, index).find((row) => mayBeHeader(row, rows[index]));
  if (rival && !isDeclared) throw twoHeaders(place, rival.cells, names);
  const fields = names.map((name, column): Field => {
    return { path: [name], holdsText: holdsWords(data, column) || namesText(name, wanted) };
  });
  const named = fields.filter(({ path }) => path[0] !== "");
  const textColumns = chooseTextFields(named, wanted, place)
    .map(nameOfField)
    .map((name) => {
      if (names.indexOf(name) === names.lastIndexOf(name)) return names.indexOf(name);
      const message = `${place}: several columns are named ${showName(name)}`;
      throw new PairmillError("UNKNOWN_FIELD", message, { hint: "rename all but one of them" });
    });
  const titleRows = rows.slice(0, index).filter((row) => row.filled > 0).length;
  const { cells, end } = rows[index];
  const isSpaced = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));
  return { delimiter, hasQuoting, names, textColumns, isSpaced, end, titleRows };
}

/** The likeliest comes first. */
function delimitersFor({ delimiter, usualDelimiter, place }: Known): number[] {
  if (delimiter === undefined) return [...new Set([usualDelimiter, ...DELIMITERS])];
  if (Buffer.byteLength(delimiter) === 1) return [delimiter.charCodeAt(0)];
  const message = `${place}: its card gives the delimiter ${showName(delimiter)}, which is not one byte`;
  throw new PairmillError("UNSUPPORTED", message, { hint: "write it with commas or tabs" });
}

function noHeader(place: string, cells: string[], verb = "is"): PairmillError {
  const message = `${place}: the first row ${verb} no header\n  it has: ${showRow(cells)}`;
  return new PairmillError("UNKNOWN_FIELD", message, {
    hint: 'add a row of column names; or name the text\'s column with `field`; or pass `format: "text"`',
  });
}

function twoHeaders(place: string, first: string[], second: string[]): PairmillError {
  const rows = `one has: ${showRow(first)}\n  the other: ${showRow(second)}`;
  return new PairmillError("UNKNOWN_FIELD", `${place}: two rows could be the header\n  ${rows}`, {
    hint: "name the text's column with `field`, or remove the rows above the header",
  });
}

function showRow(cells: string[]): string {
  return cells.slice(0, 5).map(showName).join(", ");
}
