import { PairmillError } from "../error.ts";

/** Gathers the unsupported parts of a file, so that one error can name them all. */
export class Refusals {
  readonly #errors = new Map<string, PairmillError>();

  add(error: PairmillError): void {
    this.#errors.set(error.message, error);
  }

  /** Runs a check, and keeps its error if that says that something is unsupported. */
  collect(check: () => unknown): void {
    try {
      check();
    } catch (error) {
      if (!(error instanceof PairmillError) || error.code !== "UNSUPPORTED") throw error;
      this.add(error);
    }
  }

  throwIfAny(): void {
    const errors = [...this.#errors.values()];
    if (errors.length === 0) return;
    const hint = [...new Set(errors.flatMap((error) => error.hint ?? []))].join("; ");
    throw new PairmillError("UNSUPPORTED", [...this.#errors.keys()].join("; "), { hint });
  }
}
