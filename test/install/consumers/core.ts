import { Tokenizer, train } from "@pairmill/core";

const trained = await train(["aa aa ab"], { vocabSize: 257 });
const tokenizer = Tokenizer.fromJSON(JSON.stringify(trained));
const ids = tokenizer.encode("aaaa");
console.log(JSON.stringify({ ids: [...ids], text: tokenizer.decode(ids) }));

// @ts-expect-error: this would pass if the types had decayed to `any`.
tokenizer.noSuchMethod?.();
