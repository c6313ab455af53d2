// flechette's entry reads only whole files into memory. Its decoders have their types elsewhere.

declare module "@uwdata/flechette/src/decode/block.js" {
  export * from "@uwdata/flechette/dist/types/decode/block.js";
}
declare module "@uwdata/flechette/src/decode/dictionary-batch.js" {
  export * from "@uwdata/flechette/dist/types/decode/dictionary-batch.js";
}
declare module "@uwdata/flechette/src/decode/record-batch.js" {
  export * from "@uwdata/flechette/dist/types/decode/record-batch.js";
}
declare module "@uwdata/flechette/src/decode/schema.js" {
  export * from "@uwdata/flechette/dist/types/decode/schema.js";
}
declare module "@uwdata/flechette/src/util/read.js" {
  export * from "@uwdata/flechette/dist/types/util/read.js";
}
