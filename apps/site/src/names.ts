// typedoc names a page after its file. Readers know it by its title, or by what they import.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Comment, type Converter, normalizePath, type ProjectReflection } from "typedoc";
import { parseMarkdown, TITLE } from "./markdown.ts";

export function nameGuides(project: ProjectReflection): void {
  for (const guide of project.documents ?? []) {
    const title = TITLE.exec(Comment.combineDisplayParts(guide.content));
    if (!title) throw new Error(`${guide.name} does not begin with a title`);
    guide.name = title[1];
  }
}

/** A package's main entry also gets its README. */
export function namePackages(project: ProjectReflection, converter: Converter): void {
  for (const module of project.children ?? []) {
    const entry = project.files.getReflectionPath(module);
    if (!entry) throw new Error(`${module.name} has no file`);
    const folder = join(entry, "../..");
    const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const subpath = basename(entry, ".ts");
    module.name = subpath === "index" ? name : `${name}/${subpath}`;
    if (subpath !== "index") continue;
    const readme = join(folder, "README.md");
    const text = readFileSync(readme, "utf8").replace(TITLE, "");
    module.readme = parseMarkdown(text, readme, project, converter);
    project.files.registerReflectionPath(normalizePath(readme), module);
  }
}
