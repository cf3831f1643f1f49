// Runs the text of the PTX for each operation and each math function, on the interpreter.

import { describe, expect, test } from "vitest";
import * as b from "../../ir/build.ts";
import { listingText } from "../../ir/listing.ts";
import { SCALAR_TYPES } from "../../ir/type.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { emitPtx } from "../ptx.ts";
import { expressionProject, operandsOfType } from "../testing/expression-module.ts";
import { everyOperation, randomExpressions } from "../testing/expressions.ts";
import { PtxInterpreter } from "./testing/interpreter.ts";
import {
  ALLOWED_ULPS,
  ALLOWED_ULPS_OF_DOUBLE_POW,
  argumentsFor,
  errorInUlps,
} from "./testing/math-cases.ts";

async function expectExact(exprs, lanes: number) {
  const { module, sample } = expressionProject(exprs, lanes);
  const outputs = new Map([...sample.outputs].map(([name, { expected }]) => [name, expected.dims]));
  const device = new PtxInterpreter(listingText(emitPtx(module)));
  const run = await runOnDevice(module, { ...sample, outputs }, device);
  for (const [name, { expected }] of sample.outputs) {
    const actual = run.outputs.get(name).elements;
    const wrong = expected.elements.findIndex(
      (value, index) => value !== actual[index] && !Object.is(value, actual[index]),
    );
    expect(wrong, `${name}: ${actual[wrong]} for ${expected.elements[wrong]}`).toBe(-1);
  }
}

describe("PTX computes what ir/arithmetic.ts does", () => {
  test.each(SCALAR_TYPES)("for every operation on %s", (type) =>
    expectExact(everyOperation(type), 1),
  );

  test("for nests of operations, as vectors", () => expectExact(randomExpressions(100, 2), 4));

  test("for vectors of 16 narrow elements", () =>
    expectExact(
      (["bool", "i8", "u16", "f64"] as const).map((type) => b.max(...operandsOfType(type))),
      16,
    ));

  test("for divisors whose reciprocals take up to 33 bits", () => {
    const divisions = (["u16", "i32", "u32", "i64"] as const).flatMap((type) =>
      [1, 7, 255, 641, 2 ** 31 - 1].flatMap((divisor) =>
        (["div", "mod", "quot", "rem"] as const).map((op) =>
          b.binary(op, operandsOfType(type)[0], b.constant(type, divisor)),
        ),
      ),
    );
    return expectExact(divisions, 1);
  });
});

describe.each(["f32", "f64"] as const)("the math functions for %s", (type) => {
  const [x, y] = operandsOfType(type);
  const names = Object.keys(ALLOWED_ULPS);
  const calls = names.map((name) =>
    b.call(name, ...(["pow", "atan2"].includes(name) ? [x, y] : [x])),
  );
  const device = new PtxInterpreter(listingText(emitPtx(expressionProject(calls, 1).module)));

  test.each(names)("%s is accurate over its whole range", (name) => {
    const allowed =
      name === "pow" && type === "f64" ? ALLOWED_ULPS_OF_DOUBLE_POW : ALLOWED_ULPS[name];
    for (const args of argumentsFor(name, type, 150)) {
      const result = device.call(`${name}_${type}`, args);
      const error = errorInUlps(name, type, args, result);
      expect(error, `${name}(${args}) gave ${result}`).toBeLessThanOrEqual(allowed);
    }
  });

  test("whole powers are exact", () => {
    const powers = [
      [2, 10],
      [3, 2],
      [-3, 5],
      [10, 6],
      [7, 3],
      [0.5, -3],
    ];
    expect(powers.map((args) => device.call(`pow_${type}`, args))).toEqual([
      1024, 9, -243, 1e6, 343, 8,
    ]);
  });
});
