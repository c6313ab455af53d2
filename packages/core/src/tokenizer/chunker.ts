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
  /** Without the optional edit. */
  readonly #fewerSteps: Step[];
  /** The tokens that are looked for after that edit, and so need it. */
  readonly #needEdit: AddedToken[];
  #allowSpecial = false;

  /** `optional` is the last edit, if the kernel gives the same ids without it. */
  constructor(model: Model, optional?: Edit) {
    const tokenStep = (normalized: boolean): Step => {
      const tokens = model.added.filter((token) => token.normalized === normalized);
      const finder = new AddedTokenFinder(tokens, tokens.map(matchedSpelling(model)));
      return divideStep(
        (chunk, onSpan) => finder.split(chunk, this.#allowSpecial, onSpan),
        (bytes, from) => finder.find(bytes, from, this.#allowSpecial),
      );
    };
    const [raw, normal] = [tokenStep(false), tokenStep(true)];
    const stages = stagesOf(model.pipeline);
    const isKept = (step: unknown): boolean => step !== optional;
    const fewer = {
      ...stages,
      normalizers: stages.normalizers.filter(isKept),
      steps: stages.steps.filter(isKept),
    };
    this.#stages = stages;
    this.#steps = [raw, ...createSteps(stages, [normal])];
    this.#fewerSteps = [raw, ...createSteps(fewer, [normal])];
    this.#needEdit =
      stages.steps.length > 0 ? [] : model.added.filter(({ normalized }) => normalized);
  }

  /** The result is valid until the next call. */
  cut(batch: Batch, allowSpecial: boolean, origins?: Origins["style"]): Chunks {
    this.#allowSpecial = allowSpecial;
    const needsEdit = this.#needEdit.some(({ special }) => allowSpecial || !special);
    return runSteps(
      needsEdit ? this.#steps : this.#fewerSteps,
      chunksOf(batch, this.#stages, origins),
    );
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
