import { showLocation } from "../../storage/location.ts";
import { LeftOut } from "../files/left-out.ts";
import { showName } from "../files/show-names.ts";

const MAX_NOTES = 10;

/** Collects what reading a stream finds out for the user: its text fields, and what it leaves out. */
export class Findings {
  /** The path of each text field in use, by its dotted name. */
  readonly fields = new Map<string, string[]>();
  readonly leftOut = new LeftOut();
  readonly #notes: string[] = [];
  #noteCount = 0;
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

  addNote(note: string): void {
    if (this.#noteCount++ < MAX_NOTES) this.#notes.push(note);
  }

  /** The notes since the last call. What was left out is summed up at the end. */
  takeNotes(isAtEnd: boolean): string[] | undefined {
    const notes = [...this.#notes.splice(0), ...(isAtEnd ? this.leftOut.notes() : [])];
    return notes.length > 0 ? notes : undefined;
  }
}
