import { type ReadDocumentsOptions, readDocuments } from "../src/read-documents.ts";

export async function textsOf(input: string, options?: ReadDocumentsOptions): Promise<string[]> {
  const texts = [];
  for await (const { text } of readDocuments([input], options)) texts.push(text);
  return texts;
}
