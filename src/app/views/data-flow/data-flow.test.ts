import { expect, test } from "vitest";
import { layOutGraph, NODE_WIDTH } from "./graph-layout.ts";
import { stepsOf, totalsOf } from "./steps.ts";

const copy = (to, ms) => ({ event: { kind: "copy", buffer: "f", to, why: to, bytes: 100 }, ms });
const launch = (ms) => ({ event: { kind: "launch", kernel: "k" }, ms });
const events = [
  { event: { kind: "allocate", buffer: "f", bytes: 128 }, ms: 0 },
  ...[copy("device", 1), launch(2), copy("host", 1), copy("device", 1), launch(5)],
];

test("what a host loop repeats shares a row, with a bar for each time", () => {
  expect(
    stepsOf({ events }).map(({ count, bytes, ms, bars }) => [count, bytes, ms, `${bars}`]),
  ).toEqual([
    [1, 128, 0, "0,0"],
    [2, 200, 2, "0,0.1,0.4,0.1"],
    [2, 0, 7, "0.1,0.2,0.5,0.5"],
    [1, 100, 1, "0.3,0.1"],
  ]);
  expect(totalsOf({ events })).toEqual({
    hostMs: 0,
    allocationMs: 0,
    copyMs: 3,
    kernelMs: 7,
    launches: 2,
    copiedBytes: 300,
    allocatedBytes: 128,
  });
});

test("each host stage has a row, and a share of the host's time", () => {
  const compute = (name, ms) => ({ event: { kind: "compute", origin: { func: { name } } }, ms });
  const timing = { events: [compute("f", 1), launch(9), compute("g", 2), compute("f", 4)] };
  expect(stepsOf(timing).map(({ ms }) => ms)).toEqual([5, 9, 2]);
  expect(totalsOf(timing).hostMs).toBe(7);
});

test("stages keep to their lanes, never overlap, and never stand left of what they read", () => {
  const { nodes, edges, width } = layOutGraph([
    { role: "stage", side: "device", sources: [] },
    { role: "input", side: "host", sources: [] },
    { role: "stage", side: "device", sources: [0, 1] },
    { role: "stage", side: "host", sources: [2] },
    { role: "stage", side: "device", sources: [0, 3] },
  ]);
  const lane = (side) => nodes.filter(({ node }) => node.side === side);
  expect(lane("host").every(({ y }) => lane("device").every((other) => y < other.y))).toBe(true);
  for (const placed of [lane("host"), lane("device")]) {
    expect(placed.slice(1).every(({ x }, index) => x > placed[index].x + NODE_WIDTH)).toBe(true);
  }
  expect(edges.map(({ from, to }) => Math.sign(to.x - from.x))).toEqual([1, 0, 1, 1, 0]);
  const [, , up, , down] = edges;
  expect(up.middle.y - down.middle.y).toBeGreaterThanOrEqual(20);
  expect(nodes.every(({ x }) => x + NODE_WIDTH < width)).toBe(true);
});

test("the labels of copies that cross do not cover each other", () => {
  const { edges } = layOutGraph([
    { role: "input", side: "host", sources: [] },
    { role: "stage", side: "host", sources: [0] },
    { role: "stage", side: "device", sources: [1] },
    { role: "stage", side: "device", sources: [0, 2] },
  ]);
  const [short, long] = edges.filter(({ from, to }) => from.node.side !== to.node.side);
  expect(short.middle.x - long.middle.x).toBeGreaterThan(70);
});
