import { expect, test } from "vitest";
import { rolesOf, wordSettings } from "../src/words/settings.ts";
import { BYTES_IN_ID_ORDER, fromStandIns, toStandIns } from "../src/words/stand-ins.ts";

test("the defaults are filled in", () => {
  expect(wordSettings({})).toEqual({
    pattern: "o200k",
    regex: null,
    normalize: null,
    specials: [],
    maxWordBytes: 65536,
  });
  expect(wordSettings({ regex: "\\w+" })).toMatchObject({ pattern: null, regex: "\\w+" });
});

test.each([
  [{ regex: ["\\w+"] }, { regex: "\\w+" }],
  [{ digits: 3, normalize: "nfc" }, { normalize: "nfc" }],
  [{ pattern: "cl100k", digits: 1 }, { pattern: "qwen2" }],
])("%j is stored as %j is", (options, same) => {
  expect(wordSettings(options)).toEqual(wordSettings(same));
});

test("tokens with roles follow the specials, once each, as bos, eos, pad, unk", () => {
  const roles = { unkToken: "<u>", padToken: "</s>", eosToken: "</s>", bosToken: "<s>" };
  const options = { ...roles, specials: ["<x>", "<u>"] };
  expect(wordSettings(options).specials).toEqual(["<x>", "<u>", "<s>", "</s>"]);
  expect(rolesOf(options)).toEqual(roles);
});

test.each(["<｜end▁of▁text｜>", "<|café au lait|>", "\n\n", "中"])(
  "%j can be a special",
  (token) => {
    expect(wordSettings({ specials: [token] }).specials).toEqual([token]);
  },
);

test.each([
  [{ pattern: "gpt5" }, '`pattern` cannot be "gpt5"'],
  [{ pattern: "gpt2", regex: "a" }, "`pattern` and `regex`"],
  [{ regex: "" }, "`regex`"],
  [{ regex: /a/ }, "`regex` must be a string"],
  [{ regex: "(a" }, "`regex`: the regex cannot be read"],
  [{ regex: "(a)\\1" }, "`regex`: a backreference"],
  [{ regex: [] }, "`regex` is an empty list"],
  [{ regex: ["a", "(b"] }, "`regex`: the regex cannot be read"],
  [{ digits: 4 }, "`digits`"],
  [{ digits: 2, pattern: "gpt2" }, "does not apply to the gpt2 pattern"],
  [{ digits: 2, regex: "a" }, "does not apply to `regex`"],
  [{ normalize: "nfd" }, "`normalize`"],
  [{ maxWordBytes: 3 }, "`maxWordBytes`"],
  [{ maxWordBytes: 2 ** 24 + 1 }, "`maxWordBytes`"],
  [{ specials: "<s>" }, "must be a list"],
  [{ specials: [7] }, "must be a string"],
  [{ specials: [""] }, "cannot be empty"],
  [{ specials: ["a"] }, "single byte"],
  [{ specials: ["<s>", "<s>"] }, "given twice"],
  [{ specials: ["<\ud800>"] }, "surrogate"],
  [{ specials: ["<|café|>"] }, "misread"],
  [{ eosToken: "\n" }, '`eosToken` "\\n"'],
])("%j is refused", (options, message) => {
  expect(() => wordSettings(options)).toThrow(
    expect.objectContaining({
      code: "INVALID_OPTION",
      message: expect.stringContaining(message),
      hint: expect.any(String),
    }),
  );
});

test("bytes have GPT-2's stand-ins and ids", () => {
  expect(toStandIns(Buffer.from(" é\n\0\u00ad"))).toBe("ĠÃ©ĊĀÂŃ");
  expect([..."!\n "].map((char) => BYTES_IN_ID_ORDER.indexOf(char.charCodeAt(0)))).toEqual([
    0, 198, 220,
  ]);
  const bytes = Uint8Array.from(BYTES_IN_ID_ORDER);
  const standIns = toStandIns(bytes);
  expect([...new Set(standIns)].sort().join("")).toBe(standIns);
  expect(fromStandIns(standIns)).toEqual(bytes);
});

test.each([" ", "\u00ad", "ń", "a中"])("%j stands for no bytes", (text) => {
  expect(fromStandIns(text)).toBeUndefined();
});
