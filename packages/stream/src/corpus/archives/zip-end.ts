import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";

export type ReadAt = (start: number, end: number) => Promise<Buffer>;

const END_MAGIC = Buffer.from("PK\x05\x06", "latin1");
const END_BYTES = 22;
const ZIP64_LOCATOR_MAGIC = 0x07064b50;
const ZIP64_LOCATOR_BYTES = 20;
/** The longest comment, and padding up to a block of a tape or a disk. */
const TAIL_BYTES = 2 ** 18;
/** What may pad a file: zeros, white space, and the end-of-file mark of DOS. */
const PADDING = /^[\0\s\cZ]*$/;

/**
 * The size of a zip without what pads it. Refuses one whose directory covers only a part of the
 * text: one of several parts, or several archives that were joined.
 */
export async function zipSize(location: string, read: ReadAt, size: number): Promise<number> {
  const place = showLocation(location);
  const tailStart = Math.max(0, size - TAIL_BYTES);
  const tail = await read(tailStart, size);
  const at = tail.length < END_BYTES ? -1 : tail.lastIndexOf(END_MAGIC, -END_BYTES);
  if (at < 0) {
    if ((await read(0, 4)).toString("latin1") === "PK\x07\x08") throw oneOfParts(place);
    throw corruptFile(place, "the zip archive is cut short");
  }
  const end = at + END_BYTES + tail.readUInt16LE(at + 20);
  if (end > tail.length) throw corruptFile(place, "the zip archive is cut short");
  if (!PADDING.test(tail.toString("latin1", end))) throw joined(place, "is followed by other data");

  const locator = at - ZIP64_LOCATOR_BYTES;
  if (locator >= 0 && tail.readUInt32LE(locator) === ZIP64_LOCATOR_MAGIC) {
    if (tail.readUInt32LE(locator + 16) > 1) throw oneOfParts(place);
    const record = tail.lastIndexOf("PK\x06\x06", locator, "latin1");
    if (tailStart + record > tail.readBigUInt64LE(locator + 8)) throw joined(place, FOLLOWS);
  } else {
    if (tail.readUInt16LE(at + 4) > 0) throw oneOfParts(place);
    const directoryEnd = tail.readUInt32LE(at + 16) + tail.readUInt32LE(at + 12);
    if (tailStart + at > directoryEnd) throw joined(place, FOLLOWS);
  }
  return tailStart + end;
}

const FOLLOWS = "follows another, or other data";

function joined(place: string, problem: string): PairmillError {
  return new PairmillError("CORRUPT_FILE", `${place}: the zip archive ${problem}`, {
    hint: "zip files cannot be joined with cat; give each as an input of its own",
  });
}

function oneOfParts(place: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `${place} is one part of a split zip archive`, {
    hint: "join the parts with `zip -s 0 NAME.zip --out whole.zip`",
  });
}
