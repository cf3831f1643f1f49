import { expect, test } from "vitest";
import { listingText, Writer } from "../../ir/listing.ts";
import {
  callDoc,
  chain,
  commas,
  concat,
  type Doc,
  wrapWords,
  writeAssignment,
  writeDoc,
} from "./doc.ts";

function laidOut(...parts: Doc[]) {
  const writer = new Writer();
  writeDoc(writer, undefined, ...parts);
  return listingText(writer.listing).trimEnd().split("\n");
}

const [a, b, c] = ["a", "b", "c"].map((letter) => letter.repeat(32));

test("a line breaks between the outermost items, and hangs by four columns", () => {
  expect(laidOut("x = ", callDoc("function", [a, callDoc("g", [b, c])]), ";")).toEqual([
    `x = function(${a},`,
    `    g(${b}, ${c}));`,
  ]);
});

test("a first argument that does not fit starts a new line", () => {
  expect(laidOut(callDoc("long_function_name", [commas([a, b]), c]))).toEqual([
    "long_function_name(",
    `    ${a}, ${b},`,
    `    ${c})`,
  ]);
});

test("the factors of a broken product do not line up with the terms", () => {
  const product = chain([`${a} *`, `${b} *`, `${c} +`]);
  expect(laidOut(chain([product, a]))).toEqual([`${a} * ${b} *`, `    ${c} +`, a]);
});

test("a short value follows a target that took two lines", () => {
  const writer = new Writer();
  writeAssignment(writer, undefined, concat("f[", chain([`${a} +`, `${b} +`, c]), "] ="), "best");
  expect(listingText(writer.listing).trimEnd()).toBe(`f[${a} + ${b} +\n  ${c}] = best;`);
});

test("prose keeps a number with its unit", () => {
  expect(wrapWords(`${"x".repeat(74)} 1280 B`, 0)).toEqual(["x".repeat(74), "1280 B"]);
});

test("deep nesting does not push the text off the page", () => {
  let nest: Doc = "x";
  for (let depth = 0; depth < 100; depth++) {
    nest = callDoc("some_function", ["argument", nest, "last"]);
  }
  expect(Math.max(...laidOut(nest).map((line) => line.length))).toBeLessThanOrEqual(80);
});
