import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { importOptional } from "../../../storage/optional-dependency.ts";
import { unpackLz4, unpackSnappy } from "../../kernel/unpack.ts";
import { unpackHadoopLz4, unpackLz4Frames } from "./lz4-frame.ts";
import { type TableFile, unsupported } from "./table-file.ts";

/** Fills `output` exactly, or throws. */
type Unpack = (input: Buffer, output: Uint8Array) => void;

const CODECS: Record<string, (() => Unpack | Promise<Unpack>) | undefined> = {
  UNCOMPRESSED: () => (input, output) => fill(output, input),
  SNAPPY: () => unpackSnappy,
  LZ4: () => unpackHadoopLz4,
  LZ4_RAW: () => (input, output) => unpackLz4(input, [{ start: 0, end: input.length }], output),
  LZ4_FRAME: () => unpackLz4Frames,
  GZIP: () => withZlib(gunzipSync),
  BROTLI: () => withZlib(brotliDecompressSync),
  ZSTD: loadZstd,
};

/** The codec of a page or buffer, by the name that Parquet or Arrow gives it. */
export async function loadCodec(codec: string, file: TableFile): Promise<Unpack> {
  const load = CODECS[codec];
  if (load) return load();
  const problem = `is compressed with ${codec}, which is not supported`;
  throw unsupported(file, problem, "write it again with snappy or zstd");
}

function withZlib(unpack: typeof gunzipSync): Unpack {
  return (input, output) => {
    const size = output.length + 64;
    fill(output, unpack(input, { chunkSize: size, maxOutputLength: size }));
  };
}

async function loadZstd(): Promise<Unpack> {
  const { default: zstd } = await importOptional(
    "zstd-napi",
    "zstd",
    () => import("zstd-napi/binding.js"),
  );
  return (input, output) => checkLength(output, zstd.decompress(output, input));
}

function fill(output: Uint8Array, bytes: Uint8Array): void {
  checkLength(output, bytes.length);
  output.set(bytes);
}

function checkLength(output: Uint8Array, length: number): void {
  if (length !== output.length) throw new Error("a block unpacks to the wrong size");
}
