// NAME.EXT holds the ids, and NAME.offsets.EXT where each document starts and the last one ends.
import { idBytes } from "../../encode/id-writer.ts";
import { type IdFile, type Layout, uint64Bytes } from "./layout.ts";
import { npyHeader } from "./npy.ts";

const isNpy = ({ location }: IdFile): boolean => /\.npy$/i.test(location);

export const raw: Layout = {
  extensions: [".bin", ".npy"],
  header: (file) => (isNpy(file) ? npyHeader(idBytes(file.dtype), file.tokens) : undefined),
  companions: (location) => [
    { location: location.replace(/\.\w+$/, ".offsets$&"), content: offsets },
  ],
};

async function* offsets(file: IdFile): AsyncGenerator<Uint8Array> {
  if (isNpy(file)) yield npyHeader(8, file.documents + 1);
  yield uint64Bytes([0]);
  for await (const ends of file.ends()) yield uint64Bytes(ends);
}
