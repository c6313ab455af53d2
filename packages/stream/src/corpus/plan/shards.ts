import { invalidOption } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { RowGroup } from "../documents/reader.ts";
import type { InputFile } from "../files/input-file.ts";
import { END } from "../files/ranges.ts";
import type { Shard } from "./plan.ts";

const MAX_SHARDS_OF_A_FILE = 2 ** 22;
/** A cut inside a row group makes two threads unpack one page, so such cuts are kept far apart. */
const SHARDS_BETWEEN_INNER_CUTS = 4;

/** A position where a shard starts, and the stored bytes before it. */
type Start = [position: number, bytesBefore: number];

/** `groups` are the file's own divisions, if it has any. */
export function shardsOf(
  input: InputFile,
  file: number,
  shardSize: number,
  groups?: RowGroup[],
): Shard[] {
  const { format, size, length } = input;
  if (format === "counts") return [];
  if (length === null) return [{ file, range: [0, END], bytes: size }];
  const step = Math.max(1, Math.round(shardSize * (length / size)));
  const count = Math.ceil(length / step);
  if (count > MAX_SHARDS_OF_A_FILE) {
    const message = `\`shardSize: ${shardSize}\` makes too many shards of ${showLocation(input.location)}`;
    throw invalidOption(message, `give at least ${Math.ceil(size / MAX_SHARDS_OF_A_FILE)} bytes`);
  }
  const starts: Start[] = groups
    ? startsAmong(groups, size, shardSize)
    : Array.from({ length: count }, (_, i) => [
        i * step,
        Math.min(size, Math.round(i * step * (size / length))),
      ]);
  return starts.map(([start, bytesBefore], index) => {
    const [end, bytesToEnd] = starts[index + 1] ?? [END, size];
    return { file, range: [start, end], bytes: bytesToEnd - bytesBefore };
  });
}

/** Small groups are joined, and very large ones divided. */
function startsAmong(groups: RowGroup[], size: number, shardSize: number): Start[] {
  const groupBytes = groups.reduce((sum, group) => sum + group.bytes, 0);
  const scale = size / Math.max(1, groupBytes);
  const starts: Start[] = [[0, 0]];
  let [position, bytesBefore] = [0, 0];
  for (const { rows, bytes, isDivisible } of groups) {
    const wanted = isDivisible ? Math.round(bytes / (SHARDS_BETWEEN_INNER_CUTS * shardSize)) : 1;
    const parts = Math.min(rows, Math.max(1, wanted));
    for (let part = 0; part < parts; part++) {
      const before = Math.round(scale * (bytesBefore + (bytes * part) / parts));
      if (before - starts[starts.length - 1][1] < shardSize || position + part === 0) continue;
      starts.push([position + Math.floor((rows * part) / parts), before]);
    }
    position += rows;
    bytesBefore += bytes;
  }
  return starts;
}
