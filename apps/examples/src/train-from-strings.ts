// Trains on strings in memory. `@pairmill/core` needs nothing of Node, so a browser can do this too.
import { Tokenizer, train } from "@pairmill/core";
import { declaration } from "./sample/declarations.ts";

// Any iterable or async iterable of strings or bytes will do. Each item is one document.
const texts = ["eng", "fra", "spa"].map(declaration);
const tokenizer = await train(texts, { vocabSize: 1000, eosToken: "<|endoftext|>" });

const ids = tokenizer.encode("Everyone has the right to éducation.");
console.log("tokens:", Array.from(ids, (id) => tokenizer.decode([id])).join("|"));

// A tokenizer's JSON is Hugging Face's tokenizer.json.
const loaded = Tokenizer.fromJSON(JSON.stringify(tokenizer));
console.log("decoded:", loaded.decode(ids));
