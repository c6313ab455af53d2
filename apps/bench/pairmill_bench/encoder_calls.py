"""What each encoder is asked to do. Run as: LIBRARY TOKENIZER PATTERN FILE.

An encoder is loaded, then timed over documents that it has not seen, and prints its seconds and a
hash of its ids as uint32. `gigatoken-files` does the work of `pairmill tokenize`.
"""

import hashlib
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

# For `node -e`, with the same arguments and then the module to import.
JAVASCRIPT = """
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
const [library, file, , documents, module] = process.argv.slice(1);
const loaded = await import(module);
const own = library === "pairmill" && loaded.Tokenizer.fromJSON(readFileSync(file, "utf8"));
const plain = { disallowedSpecial: new Set() };
const encode = own ? (text) => own.encode(text) : (text) => loaded.encode(text, plain);
const lines = readFileSync(documents, "utf8").trimEnd().split("\\n");
const texts = lines.map((line) => JSON.parse(line).text);
encode("a");
const start = performance.now();
const encoded = texts.map(encode);
const seconds = (performance.now() - start) / 1000;
const hash = createHash("sha256");
for (const ids of encoded) hash.update(new Uint32Array(ids));
console.log(JSON.stringify({ seconds, ids: hash.digest("hex") }));
"""


def time_documents(encode: Callable[[str], Any], file: Path) -> None:
    texts = [json.loads(line)["text"] for line in file.read_text(encoding="ascii").splitlines()]
    encode("a")
    start = time.perf_counter()
    encoded = [encode(text) for text in texts]
    seconds = time.perf_counter() - start
    ids = hashlib.sha256(b"".join(numpy.asarray(each, "<u4").tobytes() for each in encoded))
    print(json.dumps({"seconds": seconds, "ids": ids.hexdigest()}))


def main(library: str, tokenizer: str, pattern: str, file: str) -> None:
    if library == "tiktoken":
        from .published import tiktoken_encoding

        time_documents(tiktoken_encoding(Path(tokenizer), pattern).encode_ordinary, Path(file))
        return
    if library == "tokenizers":
        from tokenizers import Tokenizer

        # This is its fastest call, since it works out no offsets.
        loaded = Tokenizer.from_file(tokenizer)
        loaded.encode_special_tokens = True
        encode = loaded.encode_batch_fast
        time_documents(lambda text: encode([text], add_special_tokens=False)[0].ids, Path(file))
        return
    import gigatoken

    encoder = gigatoken.Tokenizer.from_json(Path(tokenizer).read_bytes())
    if library == "gigatoken":
        time_documents(encoder.encode, Path(file))
        return
    import awkward

    ids = awkward.to_numpy(awkward.flatten(encoder.encode_files(gigatoken.TextFileSource([file]))))
    ids.astype("<u2" if pattern == "gpt2" else "<u4", copy=False).tofile("ids.bin")


if __name__ == "__main__":
    main(*sys.argv[1:])
