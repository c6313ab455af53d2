// build-kernels.ts FOLDER
// Compiles each assembly/entries/NAME.ts of the current package to FOLDER/generated/NAME.ts,
// which holds the module in base64, so that bundles need no .wasm file beside them.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import asc from "assemblyscript/asc";

const FLAGS = [
  ..."-O3 --noAssert --runtime stub --enable simd --use abort= --outFile kernel.wasm".split(" "),
  // `instantiate` makes the memory, with this many pages, so that it can set a maximum.
  ..."--importMemory --zeroFilledMemory --initialMemory 16".split(" "),
  // Function names make profiles readable.
  ...(process.env.KERNEL_NAMES ? ["--debug"] : []),
];

/** TypeScript allows no decorator on a function, so kernels spell it `// @inline` for the linter. */
function decorate(source: string): string {
  return source.replace(/^\/\/ @inline$/gm, "@inline");
}

const read = (path: string): Promise<string | null> => readFile(path, "utf8").catch(() => null);

/** A kernel takes seconds to compile, so its first line says what it was compiled from. */
async function stampOf(sources: string[]): Promise<string> {
  const inputs = JSON.stringify([asc.version, FLAGS, await Promise.all(sources.map(read))]);
  return `// ${createHash("sha256").update(inputs).digest("hex")} ${sources.join(" ")}`;
}

async function compile(entry: string): Promise<string> {
  const sources: string[] = [];
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main([entry, ...FLAGS], {
    async readFile(name, folder) {
      sources.push(name);
      const source = await read(resolve(folder, name));
      return source && decorate(source);
    },
    writeFile: (_name, contents) => {
      if (typeof contents !== "string") binary = contents;
    },
  });
  if (error || !binary) throw new Error(`${entry} does not compile:\n${stderr}`);
  const base64 = Buffer.from(binary).toString("base64");
  return `${await stampOf(sources)}\nexport const wasmBase64: string = "${base64}";\n`;
}

const output = `${process.argv[2]}/generated`;
await mkdir(output, { recursive: true });
for (const name of await readdir("assembly/entries")) {
  const [stamp] = (await read(`${output}/${name}`))?.split("\n", 1) ?? [""];
  if (stamp === (await stampOf(stamp.split(" ").slice(2)))) continue;
  await writeFile(`${output}/${name}`, await compile(`assembly/entries/${name}`));
}
