// Lists what a package exports, without comments, bodies, and private or `@internal` members.
// It reads signatures as they are written: type checking would take ten times as long.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const RESOLUTION = { module: ts.ModuleKind.NodeNext, customConditions: ["pairmill-source"] };
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const parsed = new Map<string, ts.SourceFile>();

/** The listing of a package's public entries, and the names in it that have no TSDoc. */
export function listApi(folder: string): { listing: string; undocumented: string[] } {
  const undocumented: string[] = [];
  const sections = publicEntries(folder).flatMap(({ specifier, file }) => {
    const shown = exportsOf(file).map((name) => {
      const declarations = publicOnly(declarationsOf(name, file));
      if (!declarations.every(hasDoc)) undocumented.push(name);
      return declarations.map(show).join("\n");
    });
    return [`// ${specifier}`, ...shown.sort()];
  });
  return { listing: `${sections.join("\n\n")}\n`, undocumented };
}

function publicEntries(folder: string): { specifier: string; file: string }[] {
  const { name, exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return Object.entries<{ "pairmill-source"?: string }>(exports).flatMap(
    ([path, { "pairmill-source": source }]) =>
      source && path !== "./internal"
        ? [{ specifier: name + path.slice(1), file: join(folder, source) }]
        : [],
  );
}

function statementsOf(file: string): readonly ts.Statement[] {
  const source =
    parsed.get(file) ??
    ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  parsed.set(file, source);
  return source.statements;
}

/** The names and the module of `export { a, b } from "module"`. */
function reexport(node: ts.Statement): { names: string[]; from: string } | undefined {
  if (!ts.isExportDeclaration(node)) return undefined;
  const { exportClause: clause, moduleSpecifier: from } = node;
  if (!clause || !ts.isNamedExports(clause) || !from || !ts.isStringLiteral(from)) return undefined;
  return { names: clause.elements.map(({ name }) => name.text), from: from.text };
}

function exportsOf(entry: string): string[] {
  return statementsOf(entry).flatMap(
    (node) => reexport(node)?.names ?? fail(`${entry} must only list exports by name`),
  );
}

function declarationsOf(name: string, file: string): ts.Declaration[] {
  const found = statementsOf(file).flatMap((node): ts.Declaration[] => {
    const { names, from } = reexport(node) ?? {};
    if (from && names?.includes(name)) {
      const { resolvedModule } = ts.resolveModuleName(from, file, RESOLUTION, ts.sys);
      return declarationsOf(name, resolvedModule?.resolvedFileName ?? fail(`cannot find ${from}`));
    }
    const declared = ts.isVariableStatement(node) ? node.declarationList.declarations : [node];
    return (declared as readonly ts.Declaration[]).filter((one) => nameOf(one) === name);
  });
  return found.length > 0 ? found : fail(`${file} does not declare ${name}`);
}

function publicOnly(declarations: readonly ts.Declaration[]): ts.Declaration[] {
  const implementsOverloads = (node: ts.Declaration): boolean =>
    (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) &&
    node.body !== undefined &&
    declarations.some((other) => other !== node && nameOf(other) === nameOf(node));
  return declarations.filter(
    (node) =>
      !ts.isClassStaticBlockDeclaration(node) &&
      !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
      !nameOf(node)?.startsWith("#") &&
      !ts.getJSDocTags(node).some((tag) => tag.tagName.text === "internal") &&
      !implementsOverloads(node),
  );
}

function show(node: ts.Declaration): string {
  if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) {
    const head = [
      ts.isClassDeclaration(node) ? "class" : "interface",
      nameOf(node),
      ...(node.heritageClauses ?? []).map(print),
    ];
    const members = publicOnly(node.members).map((member) => `  ${show(member)}\n`);
    return `${head.join(" ")} {\n${members.join("")}}`;
  }
  if (ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type)) {
    return `type ${nameOf(node)} =${node.type.types.map((type) => `\n  | ${print(type)}`).join("")}`;
  }
  if (ts.isVariableDeclaration(node)) return `const ${nameOf(node)}: ${typeOf(node)}`;
  if (ts.isFunctionLike(node) && !ts.isIndexSignatureDeclaration(node)) {
    const head = print(node).replace(/^export |async |\*(?= )|\(.*/g, "");
    const parameters = node.parameters.map(
      (one) =>
        `${print(one.name)}${one.questionToken || one.initializer ? "?" : ""}: ${typeOf(one)}`,
    );
    const result = ts.isConstructorDeclaration(node) ? "" : `: ${typeOf(node)}`;
    return `${head}(${parameters.join(", ")})${result}`;
  }
  return print(node).replace(/^export |;$/g, "");
}

/** On one line. */
function print(node: ts.Node): string {
  const text = printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
  return text
    .trim()
    .replace(/\s*\n\s*/g, " ")
    .replaceAll("; }", " }");
}

function typeOf(node: ts.Declaration & { type?: ts.TypeNode }): string {
  return print(node.type ?? fail(`${nameOf(node)} is public, so its type must be written out`));
}

function nameOf(node: ts.Declaration): string | undefined {
  return ts.getNameOfDeclaration(node)?.getText();
}

function hasDoc(node: ts.Declaration): boolean {
  return ts.getJSDocCommentsAndTags(node).length > 0;
}

function fail(message: string): never {
  throw new Error(message);
}
