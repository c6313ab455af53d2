import { keyOf } from "../engine/run/job.ts";
import type { Lazy } from "./operator.ts";

/** Computes a value at the first call, and keeps it or its failure. */
export function once<Value>(make: Lazy<Value>): Lazy<Value> {
  let value: Promise<Value> | undefined;
  return () => (value ??= make());
}

/** The same for each key, which is JSON: the first way to make its value is kept. */
export function oncePerKey<Value>(): (key: unknown, make: Lazy<Value>) => Lazy<Value> {
  const made = new Map<string, Lazy<Value>>();
  return (key, make) => {
    const value = made.get(keyOf(key)) ?? once(make);
    made.set(keyOf(key), value);
    return value;
  };
}
