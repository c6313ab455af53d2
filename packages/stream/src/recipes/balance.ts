// What a `mix` node does to check its `balance`, before any text is counted.
import { invalidOption } from "@pairmill/core/internal";
import { isPipe } from "../corpus/files/input-file.ts";
import { type Corpus, openCorpus } from "../corpus/open-corpus.ts";
import type { Counted } from "../engine/counts/counted.ts";
import { readContextOf } from "../engine/run/run.ts";
import { showLocation } from "../storage/location.ts";
import type { Context } from "./context.ts";
import { inTurn } from "./flows.ts";
import type { NodeBase } from "./node.ts";
import type { CountsFlow, Training } from "./operator.ts";

/** Finds the translations. What it returns takes each input's counts and starting weight. */
export async function openBalance(
  { id, inputs: named, balance = {} }: NodeBase & { balance?: Record<string, string> },
  inputs: readonly CountsFlow[],
  training: Training | undefined,
  context: Context,
): Promise<(parts: Counted[], weights: number[]) => Promise<Counted>> {
  if (!training) {
    throw invalidOption(
      `"${id}" is balanced for a tokenizer, so only a train node can take it, and as its only input`,
      `make the other sources inputs of "${id}" too; or pin the weights that it prints, and use it anywhere`,
    );
  }
  const run = context.runOf(training.id);
  const sources = await inTurn(
    inputs.flatMap(({ branches }) => branches),
    ({ source }) => source.open(),
  );
  const trainedOn = new Set(
    sources.flatMap(({ plan }) => [...plan.files].map((file) => file.location)),
  );
  // A translation is read whole: a holdout would leave other documents of it in each language.
  const reading = { ...context.settings, holdout: undefined };
  const translations = new Map<string, Corpus>();
  for (const [language, path] of Object.entries(balance)) {
    const corpus = await openCorpus([path], reading, readContextOf(run));
    if (corpus.plan.files.some(isPipe)) {
      throw invalidOption(
        `the translation for "${language}" is a pipe, and each round must read it again`,
        "save it to a file, and name that",
      );
    }
    const shared = corpus.plan.files.find(({ location }) => trainedOn.has(location));
    if (shared) {
      run.reporter.say(
        "warning",
        `${showLocation(shared.location)} is trained on too, so "${language}" will seem cheaper than it is`,
        "keep the translations outside the sources",
      );
    }
    translations.set(language, corpus);
  }
  return async (parts, weights) => {
    const { balanceCounted } = await import("../engine/balance/balance.ts");
    const mixed = inputs.map(({ id }, index) => ({
      id,
      counted: parts[index],
      weight: weights[index],
      translation: translations.get(id),
    }));
    const leftOut = [named].flat().filter((id) => !mixed.some((input) => input.id === id));
    return balanceCounted(mixed, leftOut, training.settings, run);
  };
}
