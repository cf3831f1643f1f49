import { expect, test } from "vitest";
import { listingText, Writer } from "../../ir/listing.ts";
import { callDoc, type Doc, writeDoc } from "./doc.ts";

function laidOut(...parts: Doc[]) {
  const writer = new Writer();
  writeDoc(writer, undefined, ...parts);
  return listingText(writer.listing).trimEnd().split("\n");
}

const [a, b, c] = ["a", "b", "c"].map((letter) => letter.repeat(40));

test("a line breaks between the outermost items, which then line up", () => {
  expect(laidOut("x = ", callDoc("f", [a, callDoc("g", [b, c])]), ";")).toEqual([
    `x = f(${a},`,
    `      g(${b}, ${c}));`,
  ]);
});

test("deep nesting does not push the text off the page", () => {
  let nest: Doc = "x";
  for (let depth = 0; depth < 100; depth++) {
    nest = callDoc("some_function", ["argument", nest, "last"]);
  }
  expect(Math.max(...laidOut(nest).map((line) => line.length))).toBeLessThanOrEqual(110);
});
