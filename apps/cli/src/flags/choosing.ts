import type { ChooseOptions } from "@pairmill/stream";
import type { FlagGroup } from "./flag.ts";
import { number, text } from "./values.ts";

export const CHOOSING: FlagGroup<ChooseOptions> = {
  title: "Choosing",
  flags: {
    where: {
      name: "--where",
      value: text("CONDITION"),
      repeats: true,
      help: "keep the documents for which this holds, such as 'score>=0.9', 'lang in en,fr' or 'url~/wiki/'",
    },
    timeField: {
      name: "--time-field",
      value: text("PATH"),
      help: "the field that --since and --until look at",
    },
    since: {
      name: "--since",
      value: text("TIME"),
      help: "keep documents from this time on: an ISO date or an epoch number",
    },
    until: { name: "--until", value: text("TIME"), help: "keep documents from before this time" },
    sample: {
      name: "--sample",
      value: number("FRACTION"),
      help: "keep this fraction of the documents, the same ones on any threads or machines",
    },
    seed: { name: "--seed", value: number("N"), help: "decides what --sample keeps", default: "0" },
  },
};
