// Compares a release's listing with today's source by structure, so that a type may be declared in
// any way, gain members and widen.
import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "../../scripts/published.ts";

const OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.NodeNext,
  customConditions: ["pairmill-source"],
  lib: ["lib.es2024.d.ts"],
  types: ["node"],
  strict: true,
};

/** Each name, member, parameter and type of the listing that today's packages have lost. */
export function lostFrom(listing: string): string[] {
  const file = join(ROOT, "apps/cli/listing.d.ts");
  const entries = [...listing.matchAll(/^\/\/ (@pairmill\/.+)$/gm)];
  const imports = entries.map(([, entry]) => `import "${entry}";`);
  const text = `${listing}\n${imports.join("\n")}`;
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (path) => (path === file ? text : ts.sys.readFile(path));
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
  const program = ts.createProgram([file], OPTIONS, host);
  const checker = program.getTypeChecker();
  const compare = comparer(checker, file);
  const { statements } = program.getSourceFile(file) as ts.SourceFile;
  const modules = statements
    .filter(ts.isImportDeclaration)
    .map(({ moduleSpecifier }) => checker.getSymbolAtLocation(moduleSpecifier));

  return statements.slice(0, -imports.length).flatMap((statement) => {
    const declaration = ts.isVariableStatement(statement)
      ? statement.declarationList.declarations[0]
      : (statement as ts.DeclarationStatement);
    const old = checker.getSymbolAtLocation(declaration.name as ts.Node) as ts.Symbol;
    const module = modules[entries.findLastIndex(({ index }) => index < statement.end)];
    const exported = module && checker.tryGetMemberInModuleExports(old.name, module);
    if (!exported) return [old.name];
    const now = checker.getAliasedSymbol(exported);
    const meanings = [
      [ts.SymbolFlags.Value, checker.getTypeOfSymbol],
      [ts.SymbolFlags.Type, checker.getDeclaredTypeOfSymbol],
    ] as const;
    return meanings.flatMap(([flag, typeOf]) => {
      if (!(old.flags & flag)) return [];
      return now.flags & flag ? compare(typeOf(old), typeOf(now), old.name) : [old.name];
    });
  });
}

function comparer(checker: ts.TypeChecker, listingFile: string) {
  /** A pair that matches is compared once, which also ends the descent into a type that refers to itself. */
  const isKept = new Map<ts.Type, Map<ts.Type, boolean>>();
  const choicesOf = (type: ts.Type) => (type.isUnion() ? type.types.toReversed() : [type]);
  const closest = (losses: string[][]) => losses.toSorted((a, b) => a.length - b.length)[0];

  function compare(old: ts.Type, now: ts.Type, path: string): string[] {
    return choicesOf(old).flatMap((choice) => {
      const known = isKept.get(choice) ?? new Map<ts.Type, boolean>();
      if (known.get(now)) return [];
      isKept.set(choice, known.set(now, true));
      const lost = closest(choicesOf(now).map((other) => compareChoice(choice, other, path)));
      known.set(now, lost.length === 0);
      return lost;
    });
  }

  function compareChoice(old: ts.Type, now: ts.Type, path: string): string[] {
    const lost = () => [`${path}: ${checker.typeToString(old)}`];
    const isStructured = (type: ts.Type) => type.flags & ts.TypeFlags.StructuredType;
    if (!isStructured(old) || !isStructured(now)) {
      return checker.isTypeAssignableTo(old, now) ? [] : lost();
    }
    if (old === now) return [];
    const items = (type: ts.Type) => checker.getTypeArguments(type as ts.TypeReference);
    const isReference = (old as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference;
    if (isReference && !isListed(old.symbol)) {
      const areLists = checker.isArrayLikeType(old) && checker.isArrayLikeType(now);
      if (old.symbol !== now.symbol && !areLists) return lost();
      return items(old).flatMap((item, i) => compare(item, items(now)[i] ?? now, `${path}<${i}>`));
    }
    return [...compareMembers(old, now, path), ...compareCalls(old, now, path)];
  }

  function isListed(symbol: ts.Symbol | undefined): boolean {
    return symbol?.declarations?.[0].getSourceFile().fileName === listingFile;
  }

  function compareMembers(old: ts.Type, now: ts.Type, path: string): string[] {
    const isRequired = ({ flags }: ts.Symbol) => !(flags & ts.SymbolFlags.Optional);
    const members = old.getProperties();
    // A program that passes today's options must not have to pass more.
    const areOptions = members.length > 0 && !members.some(isRequired);
    const demanded = areOptions ? now.getProperties().filter(isRequired) : [];
    const [values, valuesNow] = [old.getStringIndexType(), now.getStringIndexType()];
    return [
      ...demanded.map(({ name }) => `${path} without ${name}`),
      ...(values ? compare(values, valuesNow ?? checker.getNeverType(), `${path}[]`) : []),
      ...members.flatMap((member) => {
        const found = now.getProperties().find(({ name }) => name === member.name);
        const place = `${path}.${member.name}`;
        if (!found) return [place];
        return compare(checker.getTypeOfSymbol(member), checker.getTypeOfSymbol(found), place);
      }),
    ];
  }

  function compareCalls(old: ts.Type, now: ts.Type, path: string): string[] {
    const callsOf = (type: ts.Type) => [
      ...type.getCallSignatures(),
      // A listing leaves a private constructor out, and the compiler then assumes one.
      ...type.getConstructSignatures().filter(({ declaration }) => declaration),
    ];
    return callsOf(old).flatMap(
      (call) => closest(callsOf(now).map((other) => compareCall(call, other, path))) ?? `${path}()`,
    );
  }

  function compareCall(old: ts.Signature, now: ts.Signature, path: string): string[] {
    const demanded = now.parameters
      .slice(old.parameters.length)
      .filter(
        (one) => !checker.isOptionalParameter(one.valueDeclaration as ts.ParameterDeclaration),
      );
    return [
      ...demanded.map(({ name }) => `${path}() without ${name}`),
      ...old.parameters.flatMap(({ name }, i) => {
        const place = `${path}(${name})`;
        if (i >= now.parameters.length) return [place];
        return compare(old.getTypeParameterAtPosition(i), now.getTypeParameterAtPosition(i), place);
      }),
      ...compare(old.getReturnType(), now.getReturnType(), `${path}()`),
    ];
  }

  return compare;
}
