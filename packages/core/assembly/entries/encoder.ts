export { addMerge, applyMerges, reserveMerges, reserveWord, setMerge } from "../bpe";
export { initCache } from "../encode/look-up";
export {
  encode,
  outputAddress,
  pieceEndsAddress,
  pieceTokensAddress,
  reservePieces,
} from "../encode/encode";
export { addSymbol, initSymbols, takeUnknown } from "../encode/symbols";
export { addWholeWord, reserveWholeWords } from "../encode/whole-words";
export { allocate } from "../heap";
export { endsAddress, initScanner, reserveText, scan, textAddress } from "../scan/scanner";
export { isUtf8 } from "../encode/utf8";
