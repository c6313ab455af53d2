import { escapeControls } from "@pairmill/core";

/** HTML that is safe to insert. Only `html` makes it, so any other value stays text. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | readonly Content[];

/** A template whose values are escaped, unless they are themselves such templates. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...values.map(sourceOf)));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return escapeControls(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
