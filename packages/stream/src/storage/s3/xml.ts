import { parseXml, XmlElement } from "@rgrove/parse-xml";

/** Undefined unless the text is a whole XML document. */
export function rootOf(text: string): XmlElement | undefined {
  try {
    // A slow answer is kept alive by spaces.
    return parseXml(text.trimStart()).root ?? undefined;
  } catch {
    return undefined;
  }
}

export function childrenOf(parent: XmlElement, name: string): XmlElement[] {
  return parent.children.filter(
    (child): child is XmlElement => child instanceof XmlElement && child.name === name,
  );
}

export function childText(parent: XmlElement, name: string): string | undefined {
  return childrenOf(parent, name)[0]?.text;
}
