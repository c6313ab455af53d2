import { wordSettings } from "@pairmill/core/internal";
import { jobOf } from "@pairmill/stream/internal";
import { expect, test } from "vitest";
import { ORDER_VERSION, parseOrder } from "../src/queue/order.ts";

function orderWith(normalizer: string) {
  const pipeline = { normalizer: { type: normalizer }, pre_tokenizer: { type: "Whitespace" } };
  const job = jobOf({}, { ...wordSettings({}), pattern: null, pipeline });
  const names = ["00000000-000000000000.counts"];
  return { version: ORDER_VERSION, kind: "merge", job, checkpoint: "/c", quietMs: 1, names };
}

test("a worker takes an order with a pipeline, unless it lacks a component", () => {
  const order = orderWith("Lowercase");
  expect(parseOrder(JSON.parse(JSON.stringify(order)))).toEqual(order);
  expect(() => parseOrder(orderWith("Nmt"))).toThrow('"Nmt" is not supported');
});
