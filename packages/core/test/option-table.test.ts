import { expect, test } from "vitest";
import { checkOptions, option } from "../src/option-table.ts";

const TABLE = {
  parts: { ...option.integer("", 1, 4), isRequired: true },
  unit: { ...option.choice("", ["line", "file"]), default: "file" },
  field: option.name(""),
  roots: option.list(""),
  share: option.positive("", "", 1),
};

test("an unset option is its default or null, and other members are left out", () => {
  expect(checkOptions(TABLE, { parts: 4, field: null, share: 1, signal: {} })).toEqual({
    parts: 4,
    unit: "file",
    field: null,
    roots: null,
    share: 1,
  });
});

test.for([
  ["parts", undefined, "undefined", "give a whole number from 1 to 4"],
  ["parts", "2", '"2"', "give a whole number from 1 to 4"],
  ["unit", "word", '"word"', "choose one of line, file"],
  ["field", " ", '" "', "give text that is not blank"],
  ["roots", "data", '"data"', "give a list of texts"],
  ["share", Number.NaN, "NaN", "give a number above 0 and up to 1"],
  ["share", 0, "0", "give a number above 0 and up to 1"],
])("%s cannot be %j", ([name, value, shown, hint]) => {
  const message = `\`${name}\` cannot be ${shown}`;
  expect(() => checkOptions(TABLE, { parts: 1, [name]: value })).toThrow(
    expect.objectContaining({ code: "INVALID_OPTION", option: name, message, hint }),
  );
});
