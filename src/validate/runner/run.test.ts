import { expect, test } from "vitest";
import { allocateElements, denseArray } from "../../ir/array.ts";
import * as build from "../../ir/build.ts";
import { poisonValue } from "../arrays.ts";
import { Refusal } from "../refusal.ts";
import { runOnDevice, runOnHost } from "./run.ts";

const span = { file: 0, start: 0, end: 1 };
const origin = { span };
const POISON = poisonValue("i32");

function argument(name) {
  const [min, extent, stride] = ["min", "extent", "stride"].map((field) =>
    build.newVariable(field),
  );
  const buffer = { kind: "buffer", name, type: "i32", dims: [{ min, extent, stride }] };
  return { kind: "buffer", buffer, constraints: [{}], span };
}

const input = argument("input");
const output = argument("output");
const width = build.ref(output.buffer.dims[0].extent);
const problem = {
  params: new Map(),
  inputs: new Map([["input", { ...denseArray("i32", [3]), elements: Int32Array.of(1, 2, 3) }]]),
  outputs: new Map([["output", denseArray("i32", [3]).dims]]),
};

function moduleOf(...host) {
  const statements = host.map((stmt) => ({ origin, ...stmt }));
  return { inputs: [input], outputs: [output], host: statements, kernels: [], choices: {}, origin };
}

function loop(buffer, valueAt) {
  const variable = build.newVariable("x");
  const x = build.ref(variable);
  const body = [{ kind: "store", buffer, indices: [x], value: valueAt(x), origin }];
  return { kind: "for", variable, min: build.int(0), extent: width, step: 1, mode: "serial", body };
}

function transfer(action, { buffer }, side) {
  return { kind: "transfer", action, buffer, side };
}

const launch = {
  kind: "launch",
  kernel: {
    name: "double",
    groupSize: [3, 1, 1],
    parameters: [input, output].map(({ buffer }) => ({ kind: "buffer", buffer })),
  },
  groups: [1, 1, 1].map(build.int),
  args: [input, output].map(({ buffer }) => ({ kind: "buffer", buffer })),
};

/** Its one kernel doubles its first argument into its second. */
function doublingDevice() {
  const live = new Set();
  return {
    live,
    allocate(type, length) {
      const memory = { type, length, elements: allocateElements(type, length) };
      live.add(memory);
      return memory;
    },
    write: (memory, elements) => memory.elements.set(elements),
    read: async (memory) => memory.elements.slice(),
    free: (memory) => live.delete(memory),
    async launch({ args: [from, to] }) {
      to.memory.elements.set(from.memory.elements.map((value) => value * 2));
    },
  };
}

const PLAN = [
  transfer("copy", input, "device"),
  transfer("copy", input, "device"),
  transfer("reserve", output, "device"),
  launch,
  transfer("written", output, "device"),
];

async function resultOf(plan) {
  const { outputs } = await runOnDevice(moduleOf(...plan), problem, doublingDevice());
  return [...outputs.get("output").elements];
}

test("a run copies what is stale, traces it and frees all", async () => {
  const device = doublingDevice();
  const { outputs, trace } = await runOnDevice(moduleOf(...PLAN), problem, device);
  expect([...outputs.get("output").elements]).toEqual([2, 4, 6]);
  expect(trace).toMatchObject([
    { kind: "allocate", buffer: "input", bytes: 12 },
    { kind: "copy", buffer: "input", to: "device", bytes: 12 },
    { kind: "allocate", buffer: "output", bytes: 12 },
    { kind: "launch", kernel: "double", groups: [1, 1, 1], groupSize: [3, 1, 1] },
    { kind: "copy", buffer: "output", to: "host", bytes: 12 },
  ]);
  expect(device.live.size).toBe(0);
});

test("a device is told which writes are only poison", async () => {
  const writes = [];
  const device = {
    ...doublingDevice(),
    write: (_memory, _elements, isPoison) => writes.push(isPoison),
  };
  const plan = [transfer("copy", input, "device"), transfer("copy", output, "device")];
  await runOnDevice(moduleOf(...plan), problem, device);
  expect(writes).toEqual([true, false, true, true]);
});

test("a missing transfer shows in the result", async () => {
  expect(await resultOf(PLAN.slice(2))).toEqual(Array(3).fill((POISON * 2) | 0));
  expect(await resultOf(PLAN.slice(0, -1))).toEqual(Array(3).fill(POISON));
});

test("the host sees a kernel's results only after a copy", async () => {
  const increment = [
    loop(output.buffer, (x) => build.add(build.load(output.buffer, [x]), 1)),
    transfer("written", output, "host"),
  ];
  expect(await resultOf([...PLAN, transfer("copy", output, "host"), ...increment])).toEqual([
    3, 5, 7,
  ]);
  expect(await resultOf([...PLAN, ...increment])).toEqual(Array(3).fill(POISON + 1));
});

test("fresh memory holds poison", () => {
  const buffer = { kind: "buffer", name: "scratch", type: "i32", dims: [] };
  const module = moduleOf(
    { kind: "allocate", buffer, memory: "host", extents: [width] },
    loop(output.buffer, (x) => build.sub(build.load(buffer, [x]), x)),
  );
  const { elements } = runOnHost(module, problem).get("output");
  expect([...elements]).toEqual([POISON, POISON - 1, POISON - 2]);
});

test("a stray access names its buffer", () => {
  const shifted = loop(output.buffer, (x) => build.load(input.buffer, [build.add(x, 1)]));
  expect(() => runOnHost(moduleOf(shifted), problem)).toThrow("input[3]");

  const buffer = { kind: "buffer", name: "tile", type: "i32", dims: [] };
  const tile = { kind: "allocate", buffer, memory: "stack", extents: [4, 2].map(build.int) };
  const wrapping = loop(output.buffer, (x) => build.load(buffer, [build.int(0), x]));
  expect(() => runOnHost(moduleOf(tile, wrapping), problem)).toThrow("tile[0][2]");
});

test("a failed check is a refusal with its values filled in", () => {
  const message = [
    "output is ",
    width,
    " wide, not ",
    build.constant("f32", 4.5),
    build.bool(true),
  ];
  const check = { kind: "check", condition: build.gt(width, 3), failure: "buffer", message };
  const run = () => runOnHost(moduleOf(check), problem);
  expect(run).toThrow(Refusal);
  expect(run).toThrow("output is 3 wide, not 4.500000true");
});
