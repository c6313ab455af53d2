import { showLocation } from "../../storage/location.ts";
import { LeftOut } from "../files/left-out.ts";
import { type Notice, note, warning } from "../files/notice.ts";
import { showName } from "../files/show-names.ts";
import { type FieldPath, nameOfPath } from "./field-path.ts";

const MAX_NOTES = 10;

/** Collects what reading a stream finds out for the user: its text fields, and what it leaves out. */
export class Findings {
  /** Each choice of text fields in use, by its description. */
  readonly fields = new Map<string, FieldPath[]>();
  /** See `revisions` in the details of an `InputFile`. */
  readonly revisions = new Set<string>();
  readonly leftOut = new LeftOut();
  readonly #notes: Notice[] = [];
  readonly #counts = { note: 0, warning: 0 };
  readonly #known: string;

  /** `knownFields` are those that the user gave, or that the plan has already told of. */
  constructor(knownFields: string[] = []) {
    this.#known = describeFields(knownFields).toLowerCase();
  }

  addFields(paths: FieldPath[], location: string): void {
    const description = describeFields(paths.map(nameOfPath));
    if (this.fields.has(description)) return;
    this.fields.set(description, paths);
    if (description.toLowerCase() === this.#known) return;
    this.addNote(`Reading ${description} of ${showLocation(location)}`);
  }

  addNote(message: string): void {
    this.add(note(message));
  }

  /** For text that is left out by a guess. */
  addWarning(message: string, hint?: string): void {
    this.add(warning(message, hint));
  }

  add(notice: Notice): void {
    if (this.#counts[notice.type]++ < MAX_NOTES) this.#notes.push(notice);
  }

  /** The notes since the last call. What was left out is summed up at the end. */
  takeNotes(isAtEnd: boolean): Notice[] | undefined {
    const notes = [...this.#notes.splice(0), ...(isAtEnd ? this.leftOut.notes() : [])];
    return notes.length > 0 ? notes : undefined;
  }
}

function describeFields(names: string[]): string {
  return `the ${names.length === 1 ? "field" : "fields"} ${names.map(showName).join(", ")}`;
}
