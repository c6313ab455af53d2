// Writes the types of each packages/NAME/src/FILE.ts to packages/NAME/dist/FILE.d.ts, in one pass.
import ts from "typescript";

const SOURCE_FOLDER = /(\/packages\/[^/]+)\/src\/(?!.*\/packages\/)/;

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(
  { ...config, include: ["packages/*/src"] },
  ts.sys,
  process.cwd(),
  // Checking is `npm run typecheck`'s job.
  { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true },
);
const { diagnostics } = ts
  .createProgram(fileNames, options)
  .emit(undefined, (path, text) => ts.sys.writeFile(path.replace(SOURCE_FOLDER, "$1/dist/"), text));

if (diagnostics.length > 0) {
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
}
