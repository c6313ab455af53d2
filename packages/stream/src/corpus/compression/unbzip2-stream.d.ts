declare module "unbzip2-stream/lib/bzip2.js" {
  /** Gives the next `count` bits or, for null, moves to the next whole byte. */
  type ReadBits = (count: number | null) => number;

  const bzip2: {
    /** Reads a stream's header, and returns its block size in units of 100,000 bytes. */
    header(bits: ReadBits): number;
    /** Decodes one block. Returns the stream's checksum so far, or null at the stream's end. */
    decompress(
      bits: ReadBits,
      emit: (byte: number) => void,
      work: Int32Array,
      workLength: number,
      checksum: number,
    ): number | null;
  };
  export default bzip2;
}
