/** An element that index.html is known to have. */
export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element as Type;
}

export function span(text: string, className = ""): HTMLSpanElement {
  return Object.assign(document.createElement("span"), { textContent: text, className });
}

export function saveAs(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read it only once the user has chosen a place.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
