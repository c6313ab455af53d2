import { showLocation } from "../../storage/location.ts";
import { LeftOut } from "../files/left-out.ts";
import { type Notice, note, warning } from "../files/notice.ts";
import { showName } from "../files/show-names.ts";

const MAX_NOTES = 10;

/** Collects what reading a stream finds out for the user: its text fields, and what it leaves out. */
export class Findings {
  /** The path of each text field in use, by its dotted name. */
  readonly fields = new Map<string, string[]>();
  readonly leftOut = new LeftOut();
  readonly #notes: Notice[] = [];
  readonly #counts = { note: 0, warning: 0 };
  readonly #knownField: string | undefined;

  /** `knownField` is the one that the user gave, or that the plan has already told of. */
  constructor(knownField?: string) {
    this.#knownField = knownField;
  }

  addField(path: string[], location: string): void {
    const name = path.join(".");
    if (this.fields.has(name)) return;
    this.fields.set(name, path);
    if (name.toLowerCase() === this.#knownField?.toLowerCase()) return;
    this.addNote(`Reading the field ${showName(name)} of ${showLocation(location)}`);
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
