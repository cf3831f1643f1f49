import fc from "fast-check";
import { expect, test } from "vitest";
import * as build from "../../ir/build.ts";
import { SCALAR_TYPES } from "../../ir/type.ts";
import { Script } from "../../javascript/script.ts";
import { anyValue, operationsOn } from "../testing/operations.ts";
import { compileExpressions, evaluate } from "./evaluate.ts";
import { writeExpressions } from "./expression-writer.ts";
import { spellOperation } from "./operations.ts";

test.each(SCALAR_TYPES)("every operation on %s means what the IR defines", (type) => {
  for (const { name, variables, expr, apply } of operationsOn(type)) {
    const compiled = compileExpressions([expr]);
    const property = fc.property(fc.tuple(...variables.map(() => anyValue(type))), (values) => {
      const bindings = new Map(variables.map((variable, index) => [variable, values[index]]));
      const [actual] = compiled(bindings);
      if (!Object.is(actual, apply(...values))) {
        expect(actual, name).toBe(apply(...values));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  }
});

test.each(SCALAR_TYPES)("constants of %s keep their value", (type) => {
  fc.assert(
    fc.property(anyValue(type), (value) => {
      expect(evaluate(build.constant(type, value), new Map())).toBe(value);
    }),
    { seed: 1 },
  );
});

test("a value shared by many lazy arms is not computed again for each", () => {
  const buffer = { kind: "buffer", name: "data", type: "i32", dims: [] } as const;
  let expr = build.load(buffer, []);
  for (let level = 0; level < 200; level++) {
    const arm = (limit) => build.select(build.lt(build.int(level), limit), expr, build.int(0));
    expr = build.add(build.max(arm(1000), arm(2000)), 1);
  }
  let loads = 0;
  const script = new Script();
  const spell = (node, operands) =>
    node.kind === "load" ? script.call(() => ++loads) : spellOperation(script, node, operands);
  const main = script.declare([], () => {
    writeExpressions(script, spell, (compute) => script.line(`return ${compute(expr)};`));
  });
  expect(script.instantiate(main)()).toBeGreaterThan(200);
  expect(loads).toBeLessThanOrEqual(4);
});

test("names never reach the generated text", () => {
  const variable = build.newVariable('"); throw 1; /*');
  expect(evaluate(build.add(build.ref(variable), 1), new Map([[variable, 2]]))).toBe(3);
});
