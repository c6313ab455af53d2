import {
  type CommentDisplayPart,
  type Converter,
  MinimalSourceFile,
  normalizePath,
  type ProjectReflection,
} from "typedoc";

/** Markdown as typedoc holds it. Its relative links start at `path`. */
export function parseMarkdown(
  text: string,
  path: string,
  project: ProjectReflection,
  converter: Converter,
): CommentDisplayPart[] {
  return converter.parseRawComment(new MinimalSourceFile(text, normalizePath(path)), project.files)
    .content;
}

export const TITLE: RegExp = /^# (.+)\n/m;
