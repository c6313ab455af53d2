// numpy's .npy format, version 1.0: a header that describes the array, and then its bytes.
const MAGIC = "\x93NUMPY\x01\x00";
/** The same for any length, so that it can be written again once the length is known. */
const HEADER_BYTES = 128;

/** The header of a one-dimensional array of little-endian unsigned integers. */
export function npyHeader(itemBytes: number, length: number): Uint8Array {
  const descr = `${itemBytes === 1 ? "|" : "<"}u${itemBytes}`;
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${length},), }`;
  const textBytes = HEADER_BYTES - MAGIC.length - 2;
  const size = String.fromCharCode(textBytes, 0);
  return Buffer.from(`${MAGIC}${size}${text.padEnd(textBytes - 1)}\n`, "latin1");
}
