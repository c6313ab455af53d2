import type { ListMembers } from "../archives/archive.ts";
import { hasTarHeader } from "../archives/tar-header.ts";
import type { Decompress } from "../compression/codec.ts";

/** A layer around files: a compression or an archive. */
interface Wrapper {
  name: string;
  hasMagic(head: Uint8Array): boolean;
  load(): Promise<
    { decompress: Decompress; heldBytes?(head: Uint8Array): number } | { members: ListMembers }
  >;
}

const WRAPPERS: Wrapper[] = [
  // It starts with a member's name, which may look like any other magic number.
  { name: "tar", hasMagic: hasTarHeader, load: () => import("../archives/tar.ts") },
  // A zip that was to be split, and may have fitted one part, has a marker in front.
  {
    name: "zip",
    hasMagic: hex(/^(504b(0708|3030))?504b(0304|0506)/),
    load: () => import("../archives/zip.ts"),
  },
  { name: "gzip", hasMagic: hex(/^1f8b/), load: () => import("../compression/gzip.ts") },
  {
    name: "zstd",
    hasMagic: hex(/^(28b52ffd|5.2a4d18)/),
    load: () => import("../compression/zstd.ts"),
  },
  { name: "xz", hasMagic: hex(/^fd377a585a00/), load: () => import("../compression/xz.ts") },
  {
    name: "bzip2",
    hasMagic: hex(/^425a683[1-9](314159265359|177245385090|.{0,10}$)/),
    load: () => import("../compression/bzip2.ts"),
  },
];

/** By content alone: a name proves nothing, as browsers unpack downloads and keep their names. */
export function detectWrapper(head: Uint8Array): Wrapper | undefined {
  return WRAPPERS.find((wrapper) => wrapper.hasMagic(head));
}

function hex(magic: RegExp): (head: Uint8Array) => boolean {
  return (head) => magic.test(Buffer.from(head.subarray(0, 10)).toString("hex"));
}
