// build-kernels.ts FOLDER [NAME.ts...]
// Compiles each assembly/entries/NAME.ts of the current package to FOLDER/generated/NAME.ts,
// which holds the module in base64, so that bundles need no .wasm file beside them.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import asc from "assemblyscript/asc";

const FLAGS = "-O3 --noAssert --runtime stub --enable simd --use abort= --outFile kernel.wasm";

/** TypeScript allows no decorator on a function, so kernels spell it `// @inline` for the linter. */
function decorate(source: string): string {
  return source.replace(/^\/\/ @inline$/gm, "@inline");
}

async function compile(entry: string): Promise<Uint8Array> {
  let binary: Uint8Array | undefined;
  // Function names make profiles readable.
  const debug = process.env.KERNEL_NAMES ? ["--debug"] : [];
  const { error, stderr } = await asc.main([entry, ...FLAGS.split(" "), ...debug], {
    readFile: (name, folder) => readFile(resolve(folder, name), "utf8").then(decorate, () => null),
    writeFile: (_name, contents) => {
      if (typeof contents !== "string") binary = contents;
    },
  });
  if (error || !binary) throw new Error(`${entry} does not compile:\n${stderr}`);
  return binary;
}

const [folder, ...only] = process.argv.slice(2);
const output = `${folder}/generated`;
await mkdir(output, { recursive: true });
for (const name of await readdir("assembly/entries")) {
  if (only.length > 0 && !only.includes(name)) continue;
  const base64 = Buffer.from(await compile(`assembly/entries/${name}`)).toString("base64");
  await writeFile(`${output}/${name}`, `export const wasmBase64: string = "${base64}";\n`);
}
