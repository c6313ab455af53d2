export { applyMerges, reserveMerges, reserveWord, setMerge } from "../bpe";
export {
  chunkEndsAddress,
  chunkTokensAddress,
  encode,
  outputAddress,
  reserveChunks,
} from "../encode/encode";
export { cutUnjoined } from "../encode/joins";
export { listSymbols, reserveSymbols } from "../encode/list-symbols";
export { initCache } from "../encode/look-up";
export { addFallback, addSymbol, initSymbols, takeUnknown } from "../encode/symbols";
export { isUtf8 } from "../encode/utf8";
export { addWholeWord, reserveWholeWords } from "../encode/whole-words";
export { allocate } from "../heap";
export {
  endsAddress,
  initScanner,
  linkAutomaton,
  removeWord,
  reserveAutomaton,
  reserveText,
  scan,
  textAddress,
} from "../scan/scanner";
