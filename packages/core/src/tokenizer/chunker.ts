import {
  type Chunks,
  chunksOf,
  createSteps,
  divideStep,
  editStep,
  runSteps,
  type Step,
} from "../pipeline/chunks.ts";
import type { Edit } from "../pipeline/component.ts";
import { type Stages, stagesOf } from "../pipeline/stages.ts";
import { decodeUtf8, encodeUtf8 } from "../unicode/utf8.ts";
import { type Batch, oneDocument } from "../words/batch.ts";
import type { Origins } from "../words/batch-editor.ts";
import { AddedTokenFinder } from "./added-tokens.ts";
import type { AddedToken, Model } from "./model.ts";

/** Does all that comes before the kernel's splits: it finds added tokens and edits the text. */
export class Chunker {
  readonly #stages: Stages;
  readonly #steps: Step[];
  #allowSpecial = false;

  constructor(model: Model) {
    const tokenStep = (normalized: boolean): Step => {
      const tokens = model.added.filter((token) => token.normalized === normalized);
      const finder = new AddedTokenFinder(tokens, tokens.map(matchedSpelling(model)));
      return divideStep(
        (chunk) => finder.split(chunk, this.#allowSpecial),
        (bytes, from) => finder.find(bytes, from, this.#allowSpecial),
      );
    };
    this.#stages = stagesOf(model.pipeline);
    this.#steps = [tokenStep(false), ...createSteps(this.#stages, [tokenStep(true)])];
  }

  /** The result is valid until the next call. */
  cut(batch: Batch, allowSpecial: boolean, origins?: Origins["style"]): Chunks {
    this.#allowSpecial = allowSpecial;
    return runSteps(this.#steps, chunksOf(batch, this.#stages, origins));
  }
}

/** Gives an added token as it is looked for in the text, which may be after normalizing it. */
export function matchedSpelling({ pipeline }: Model): (token: AddedToken) => string {
  const edit = createTextEditor(stagesOf(pipeline).normalizers);
  return ({ content, normalized, verbatim }) => (normalized && !verbatim ? edit(content) : content);
}

/** Applies edits to a string, as if it were a document. */
export function createTextEditor(edits: Edit[]): (text: string) => string {
  const steps = edits.map(editStep);
  return (text) => decodeUtf8(runSteps(steps, oneDocument(encodeUtf8(text))).bytes);
}
