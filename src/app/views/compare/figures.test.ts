import { expect, test } from "vitest";
import { caveatOf, compareFigures } from "./figures.ts";

function measured({ loads = 0, outputElements = 10, ms = 1, spreadMs = 0, kind = "webgpu" }) {
  const counters = new Proxy({ globalLoads: loads }, { get: (known, key) => known[key] ?? 0 });
  return {
    profile: { outputElements, kernels: [{ counters, operations: 0, localBytes: 0 }] },
    timeline: {
      events: [{ event: { kind: "launch" }, ms, spreadMs }],
      device: { kind },
      problem: [`out ${outputElements}`],
    },
  };
}

function row(name, pinned, current) {
  const rows = compareFigures(pinned, current).flatMap((section) => section.rows);
  const found = rows.find((each) => each.name === name);
  return found && [found.pinned, found.current, found.change].join(" | ");
}

test.each([
  ["Global loads", { loads: 90 }, { loads: 30 }, "9 | 3 | −67%"],
  ["Global loads", { loads: 30 }, { loads: 90 }, "3 | 9 | ×3"],
  ["Global loads", { loads: 0 }, { loads: 15 }, "0 | 1.5 | new"],
  ["Global loads", { loads: 30 }, { loads: 60, outputElements: 20 }, "3 | 3 | "],
  ["Atomics", {}, {}, undefined],
  ["Kernel time", { ms: 10 }, { ms: 12 }, "10.0 ms | 12.0 ms | +20%"],
  ["Kernel time", { ms: 10 }, { ms: 12, spreadMs: 3 }, "10.0 ms | 12.0 ms | in the noise"],
])("%s, from %j to %j, is %s", (name, pinned, current, shown) => {
  expect(row(name, measured(pinned), measured(current))).toBe(shown);
});

test("what has not been measured yet is a dash", () => {
  expect(row("Global loads", measured({ loads: 10 }), {})).toBe("1 | – | ");
});

test("other sizes or another device get a caveat", () => {
  expect(caveatOf(measured({}), measured({ ms: 2 }))).toBeUndefined();
  expect(caveatOf(measured({}), measured({ outputElements: 20 }))).toContain("out 20 now");
  expect(caveatOf(measured({}), measured({ kind: "simulator" }))).toContain("simulator");
});
