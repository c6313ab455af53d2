// Guides link to examples, results and other READMEs. typedoc would offer those as downloads, and
// refuse a folder, so each becomes a page.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, extname, relative } from "node:path";
import {
  type CommentDisplayPart,
  type Converter,
  DocumentReflection,
  normalizePath,
  type ProjectReflection,
} from "typedoc";
import { parseMarkdown } from "./markdown.ts";
import { REPOSITORY } from "./repository.ts";

const PICTURE = /\.(svg|png)$/;
const BUILT = /^(\.|node_modules$|dist$|__pycache__$)/;
const LANGUAGES: Record<string, string> = {
  ".json": "json",
  ".py": "python",
  ".sbatch": "bash",
  ".ts": "ts",
  ".yaml": "yaml",
};

export function addLinkedFiles(project: ProjectReflection, converter: Converter): void {
  const index = addPage("Linked files", project, []);
  const pending = [
    project.readme,
    ...(project.documents ?? []).map(({ content }) => content),
    ...(project.children ?? []).map(({ readme }) => readme),
  ];
  for (const parts of pending) {
    for (const part of parts ?? []) {
      if (part.kind !== "relative-link" || part.target === undefined) continue;
      // It has a page already if it resolves to one. A missing file is left for typedoc to report.
      const path = project.files.resolve(part.target, project);
      if (typeof path !== "string" || PICTURE.test(path) || !existsSync(path)) continue;
      const content = parseMarkdown(markdownOf(path), linkBaseOf(path), project, converter);
      addPage(relative(REPOSITORY, path), index, content, path);
      pending.push(content);
    }
  }
  const pages = (index.children ?? []).sort((a, b) => a.name.localeCompare(b.name));
  index.content = [
    {
      kind: "text",
      text: "# Linked files\n\nThe files of the repository that these pages link to.\n",
    },
    ...pages.flatMap((page): CommentDisplayPart[] => [
      { kind: "text", text: "\n- " },
      { kind: "inline-tag", tag: "@link", text: page.name, target: page },
    ]),
  ];
}

function addPage(
  name: string,
  parent: ProjectReflection | DocumentReflection,
  content: CommentDisplayPart[],
  path?: string,
): DocumentReflection {
  const page = new DocumentReflection(name, parent, content, {});
  parent.addChild(page);
  parent.project.registerReflection(page, undefined, path ? normalizePath(path) : undefined);
  return page;
}

/** A folder's listing links from inside the folder. */
function linkBaseOf(path: string): string {
  return statSync(path).isDirectory() ? `${path}/index.md` : path;
}

function markdownOf(path: string): string {
  // As plain text, a name such as counting.py would be taken for a web address.
  const title = `# \`${basename(path)}\`\n\n`;
  if (statSync(path).isDirectory()) {
    return (
      title +
      readdirSync(path)
        .filter((name) => !BUILT.test(name))
        .map((name) => `- [\`${name}\`](./${name})\n`)
        .join("")
    );
  }
  const text = readFileSync(path, "utf8");
  if (path.endsWith(".md")) return text;
  // Longer than any fence in the file.
  const fence = "`".repeat(8);
  return `${title}${fence}${LANGUAGES[extname(path)] ?? "text"}\n${text}${fence}\n`;
}
