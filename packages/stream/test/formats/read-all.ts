import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type ReadDocumentsOptions, readDocuments } from "../../src/read-documents.ts";
import { scratchFolder } from "../scratch-folder.ts";

export function fixture(name: string): Buffer {
  return readFileSync(join(import.meta.dirname, "fixtures", name));
}

export function saved(name: string, content: string | Uint8Array): string {
  return join(scratchFolder({ [name]: content }), name);
}

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

export async function readAll(input: string, options: ReadDocumentsOptions = {}) {
  const [documents, notes] = [[], []];
  const onProgress = ({ message }) => notes.push(message);
  for await (const document of readDocuments([input], { ...options, onProgress })) {
    documents.push(document);
  }
  return { documents, texts: documents.map(({ text }) => text), notes: notes.join("\n") };
}

export async function textsOf(
  name: string,
  content: string | Uint8Array,
  options: ReadDocumentsOptions = {},
): Promise<string[]> {
  return (await readAll(saved(name, content), options)).texts;
}

export function failure(code: string, message: string | RegExp) {
  return { code, message: expect.stringMatching(message) };
}
