import fc from "fast-check";
import { expect, test } from "vitest";
import { wrap } from "../../ir/arithmetic.ts";
import { integerRange, isFloat, SCALAR_TYPES } from "../../ir/type.ts";
import { anyValue, operationsOn } from "../testing/operations.ts";
import { add, divide, multiply, precisionOf } from "./float.ts";
import { operationOf } from "./operations.ts";
import { between, highOf, isUnknown, lowOf } from "./value.ts";

const SINGLE = precisionOf("f32");

function holds(value, result) {
  return isUnknown(value) || (lowOf(value) <= result && result <= highOf(value));
}

function around(type, point, below, above) {
  if (isFloat(type)) {
    const step = Number.isFinite(point) ? Math.abs(point) * 1e-4 + 1e-6 : 0;
    const [low, high] = [point - below * step, point + above * step].map((end) => wrap(type, end));
    return Number.isFinite(high - low) ? between(low, high, false) : point;
  }
  const [least, greatest] = integerRange(type);
  const [low, high] = [BigInt(point) - BigInt(below), BigInt(point) + BigInt(above)];
  return between(
    wrap(type, low < least ? least : low),
    wrap(type, high > greatest ? greatest : high),
    false,
  );
}

test.each(SCALAR_TYPES)("every operation on intervals of %s holds its exact results", (type) => {
  const reach = fc.constantFrom(0, 0, 1, 3, 5000);
  for (const { name, variables, expr, apply } of operationsOn(type)) {
    const operation = operationOf(expr);
    const operands = fc.tuple(...variables.map(() => fc.tuple(anyValue(type), reach, reach)));
    const property = fc.property(operands, (samples) => {
      const result = operation(...samples.map((sample) => around(type, ...sample)));
      const exact = apply(...samples.map(([point]) => point));
      if (!holds(result, exact)) {
        expect.fail(`${name}: ${exact} is outside [${lowOf(result)}, ${highOf(result)}]`);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  }
});

test("a sum holds its result in any order", () => {
  const term = fc
    .tuple(fc.integer(), fc.integer({ min: -40, max: 0 }))
    .map(([digits, scale]) => Math.fround(digits * 2 ** scale));
  const orders = fc
    .array(term, { minLength: 2, maxLength: 40 })
    .chain((terms) =>
      fc.tuple(fc.constant(terms), fc.shuffledSubarray(terms, { minLength: terms.length })),
    );
  fc.assert(
    fc.property(orders, ([terms, shuffled]) => {
      const bounds = terms.reduce((sum, next) => add(SINGLE, sum, next));
      expect(isUnknown(bounds)).toBe(false);
      expect(
        holds(
          bounds,
          shuffled.reduce((sum, next) => Math.fround(sum + next)),
        ),
      ).toBe(true);
    }),
    { seed: 1 },
  );
});

test("a product that cancels holds both the fused and the unfused result", () => {
  const a = Math.fround(1.1);
  const product = Math.fround(a * a);
  const bounds = add(SINGLE, multiply(SINGLE, a, a), -product);
  expect(holds(bounds, 0)).toBe(true);
  expect(holds(bounds, a * a - product)).toBe(true);
  expect(holds(bounds, 1e-5)).toBe(false);
});

test("arithmetic that cannot round stays certain", () => {
  const result = add(SINGLE, divide(SINGLE, multiply(SINGLE, 3, 1.25), 4), 100);
  expect([lowOf(result), highOf(result)]).toEqual([100.9375, 100.9375]);
});

test("a quotient may be a multiplication by the reciprocal", () => {
  const bounds = divide(SINGLE, 61 * 7, 61);
  expect(lowOf(bounds)).toBeLessThan(7);
  expect(holds(bounds, Math.fround(61 * 7 * Math.fround(1 / 61)))).toBe(true);
});
