import { listAt, objectAt, quote, textAt, unsupported } from "../formats/fields.ts";
import type { Component } from "./component.ts";
import type { ComponentTable } from "./components.ts";

/** The components of a stage in order, taken out of any Sequence. */
export function componentsOf(value: unknown, table: ComponentTable<unknown>): Component[] {
  if (value === null) return [];
  const { stage, listField } = table;
  const component = objectAt(value, stage) as Component;
  if (textAt(component.type, `${stage}.type`) !== "Sequence") return [component];
  const list = listAt(component[listField], `${stage}.${listField}`);
  return list.flatMap((inner) => componentsOf(inner, table));
}

export function sequenceOf(
  components: Component[],
  { listField }: ComponentTable<unknown>,
): Component | null {
  return components.length > 1
    ? { type: "Sequence", [listField]: components }
    : (components[0] ?? null);
}

/** A component's entry in its table. */
export function entryOf<Result>(
  { type }: Component,
  table: ComponentTable<Result>,
): (component: Component) => Result {
  if (Object.hasOwn(table.types, type)) return table.types[type];
  throw unsupported(`the ${table.stage} ${quote(type)}`);
}

/** What each component of a stage does. */
export function build<Result>(value: unknown, table: ComponentTable<Result>): Result[] {
  return componentsOf(value, table).map((component) => entryOf(component, table)(component));
}
