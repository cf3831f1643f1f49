import { expect, test } from "vitest";
import { predefine } from "./macros.ts";
import { preprocess } from "./preprocess.ts";

const HEADERS = new Map([
  ['"once.h"', "#pragma once\nincluded"],
  ['"self.h"', '#include "self.h"'],
]);

function tokens(text: string) {
  const include = (name: string) =>
    HEADERS.has(name) ? { text: HEADERS.get(name), file: 1 } : undefined;
  return preprocess({ text, file: 0 }, { predefined: predefine(["GIVEN 7"]), include });
}

test.each([
  ["GIVEN /* gone */ a // gone \\\n too\nb", "7 a b"],
  ["#define F(x) (x + 1)\nF(F(2)) F", "( ( 2 + 1 ) + 1 ) F"],
  ["#define A (x)\nA", "( x )"],
  ["#define A A B\n#define B A\nA", "A A"],
  ["#define F(x) x\n#define G F\nG(1)", "1"],
  ["#define F(x, y) y x\nF((1, 2),\n3)", "3 ( 1 , 2 )"],
  ['#define S(x) #x\n#define T(x) S(x)\nS(GIVEN  + "q") T(GIVEN)', '"GIVEN + \\"q\\"" "7"'],
  ["#define J(a, b) a ## b\nJ(x, GIVEN) J(, y) J(z, ) J(GI, VEN)", "xGIVEN y z 7"],
  ["#define P(f, ...) f(0, ## __VA_ARGS__)\nP(a) P(b, 1, 2)", "a ( 0 ) b ( 0 , 1 , 2 )"],
  ["#undef GIVEN\nGIVEN", "GIVEN"],
  ["#if GIVEN * 2 == 0xE && !defined(X)\na\n#elif 1\nb\n#else\nc\n#endif", "a"],
  ["#ifndef GIVEN\n#if ) don't\n#else\na\n#endif\n#else\nb\n#endif", "b"],
  ["#if 0 && 1 / 0 || (UNKNOWN ? 0 : 'a' == 97)\na\n#endif", "a"],
  ['#include "once.h"\n#include "once.h"\n#include <none>', "included"],
  ["#define LONG 1 \\\r\n + 2\r\nLONG", "1 + 2"],
])("%j gives %j", (text, expected) => {
  expect(
    tokens(text)
      .map((token) => token.text)
      .join(" "),
  ).toBe(expected);
});

test("a macro's body takes the span of the call, and an argument keeps its own", () => {
  const text = "#define NEGATE(x) -x\nNEGATE( value )";
  const covered = tokens(text).map(({ span }) => text.slice(span.start, span.end));
  expect(covered).toEqual(["NEGATE( value )", "value"]);
});

test.each([
  ["#endif", /has no #if/],
  ["#if 1\n#else\n#else\n#endif", /after the #else/],
  ["#if 1 +\n#endif", /Expected an integer/],
  ["#define 3", /macro's name/],
  ["#define F(a b) a", /malformed/],
  ["#define F(a) a\nF(1, 2)", /takes 1 argument/],
  ["#define F(a) a\nF(1", /lack their '\)'/],
  ["#define J(a, b) a ## b\nJ(+, /)", /does not give one token/],
  ["#error Not here.", /Not here/],
  ["#unknown", /not a preprocessor directive/],
  ['#include "self.h"', /64 nested includes/],
])("%j is refused", (text, message) => {
  expect(() => tokens(text)).toThrow(message);
});
