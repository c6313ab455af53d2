import type { SchemaTree } from "hyparquet";
import { EACH, type FieldPath } from "../../documents/field-path.ts";
import type { Field } from "../../documents/reader.ts";

export interface Column extends Field {
  /** The schema's nodes from its root down to this column. */
  trail: SchemaTree[];
  /** What is stored of it: the column itself, or all that a list or map holds. */
  leaves: Leaf[];
}

export interface Leaf {
  trail: SchemaTree[];
  /** Which of a row group's chunks is its. */
  index: number;
}

const TEXT_TYPES = ["STRING", "UTF8", "ENUM", "JSON", undefined];

export function nodeOf({ trail }: Leaf | Column): SchemaTree {
  return trail[trail.length - 1];
}

/** What can be reached through structs alone. */
export function columnsOf(root: SchemaTree): Column[] {
  let count = 0;
  const leavesAt = (trail: SchemaTree[]): Leaf[] => {
    const { children } = trail[trail.length - 1];
    if (children.length === 0) return [{ trail, index: count++ }];
    return children.flatMap((child) => leavesAt([...trail, child]));
  };
  const columnsAt = (trail: SchemaTree[]): Column[] => {
    const node = trail[trail.length - 1];
    const isSingle = !isRepeated(node);
    if (isSingle && node.children.length > 0 && typeOf(node) === undefined) {
      return node.children.flatMap((child) => columnsAt([...trail, child]));
    }
    return [
      { path: node.path, holdsText: isSingle && isText(node), trail, leaves: leavesAt(trail) },
    ];
  };
  return root.children.flatMap((child) => columnsAt([root, child]));
}

/** The texts in a column's lists, each as a column of one leaf. */
export function textsInLists({ leaves }: Column): Column[] {
  return leaves.flatMap((leaf) => {
    const { trail } = leaf;
    const groups = trail.slice(1, -1);
    const isPlain = groups.every((node) => [undefined, "LIST"].includes(typeOf(node)));
    const isListed = isPlain && isText(nodeOf(leaf)) && trail.slice(1).some(isRepeated);
    return isListed ? [{ path: pathOf(trail), holdsText: true, trail, leaves: [leaf] }] : [];
  });
}

/** A list is a group, a repeated node in it, and usually an element in that. Only the first is named. */
function pathOf(trail: SchemaTree[]): FieldPath {
  const isList = (node: SchemaTree | undefined): boolean => !!node && typeOf(node) === "LIST";
  return trail.slice(1).flatMap((node, index) => {
    const [grandparent, parent] = [trail[index - 1], trail[index]];
    // Older writers make the repeated node the element itself, and mark a struct of one field by name.
    const isElement =
      isList(grandparent) &&
      isRepeated(parent) &&
      parent.children.length === 1 &&
      !["array", `${grandparent.element.name}_tuple`].includes(parent.element.name);
    const name = isList(parent) || isElement ? [] : [node.element.name];
    return isRepeated(node) ? [...name, EACH] : name;
  });
}

/** A shard whose texts are all null may have been given no type. */
function isText(node: SchemaTree): boolean {
  const type = typeOf(node);
  return type === "NULL" || (node.element.type === "BYTE_ARRAY" && TEXT_TYPES.includes(type));
}

export function isRepeated({ element }: SchemaTree): boolean {
  return element.repetition_type === "REPEATED";
}

function typeOf({ element }: SchemaTree): string | undefined {
  return element.logical_type?.type ?? element.converted_type;
}
