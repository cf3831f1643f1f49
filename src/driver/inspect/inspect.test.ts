import { describe, expect, test } from "vitest";
import { Simulator } from "../../simulator/simulator.ts";
import { limitWarnings } from "./device-limits.ts";
import { kernelFacts } from "./kernel-facts.ts";
import { passes } from "./passes.ts";
import { profile } from "./profile.ts";
import { reply } from "./questions.ts";
import { stageGraph } from "./stage-graph.ts";
import { STAGED, subjectFor } from "./testing/subjects.ts";
import { timeRuns } from "./timeline.ts";

const extents = { out: [64] };
const subject = await subjectFor(STAGED, { extents });

describe("the kernel card", () => {
  test("has the true group size, and counts arithmetic on data alone", async () => {
    const { kernels, outputElements } = await profile(subject);
    expect(outputElements).toBe(64);
    expect(kernels).toMatchObject([
      {
        kernel: "compute_out",
        func: "out",
        groups: [2, 1, 1],
        groupSize: [33, 1, 1],
        localBytes: 33 * 4,
        privateBytes: 0,
        barriers: 1,
        operations: 2 * 66 + 2 * 64,
        counters: { globalLoads: 2 * 66, globalStores: 64, localLoads: 2 * 64 },
        warnings: [],
      },
    ]);
  });

  test("has its facts without running a kernel, even one that never ends", async () => {
    const kernels = subject.kernels.replace(/barrier\(.*;/, "for (;;) {}");
    expect(await kernelFacts(await subjectFor(STAGED, { extents, kernels }))).toMatchObject([
      { kernel: "compute_out", launches: 1, groupSize: [33, 1, 1], localBytes: 33 * 4 },
    ]);
  });

  test("is about the edited text", async () => {
    const kernels = subject.kernels
      .replace("pairs[33];", "pairs[9000]; int spare[4]; int sum = photo[0]; sum += 2;")
      .replace(/barrier\(.*;/, "$& $&");
    const [card] = (await profile(await subjectFor(STAGED, { extents, kernels }))).kernels;
    expect(card).toMatchObject({ localBytes: 36000, privateBytes: 16, barriers: 2 });
    expect(card.operations).toBe(3 * 66 + 2 * 64);
    expect(card.warnings).toEqual([
      {
        isPassed: true,
        text: "36000 bytes of local memory is more than the 32768 that OpenCL 1.2 guarantees.",
      },
    ]);
  });

  test.each([
    [[16, 8, 1], 0, []],
    [[16, 16, 1], 0, ["all of the 256"]],
    [[32, 30, 1], 0, ["more than the 256", "close to the 1024"]],
    [[1, 1, 128], 0, ["more than the 64"]],
    [[32, 1, 1], 15000, ["close to the 16384"]],
    [[32, 1, 1], 70000, ["more than the 65536"]],
  ])("a group of %j with %d local bytes is %j", (groupSize, localBytes, phrases) => {
    const warnings = limitWarnings({ groupSize, localBytes, privateBytes: 0 });
    expect(warnings.map(({ text }) => text)).toEqual(
      phrases.map((p) => expect.stringContaining(p)),
    );
  });

  test("kernels that do not compile are an obstacle, and no bug", async () => {
    const broken = await subjectFor(STAGED, { kernels: "kernel void k() { missing = 1; }" });
    expect(await reply(broken, "profile", undefined)).toEqual({
      obstacle: expect.stringContaining("missing"),
    });
  });
});

function described(nodes) {
  return nodes.map(({ role, label, side, sources }) =>
    `${side} ${role} ${label} ${sources.map((source) => nodes[source].label).sort()}`.trim(),
  );
}

describe("the graph", () => {
  test("has each stored stage on its side, and no inlined one", () => {
    const nodes = stageGraph(subject);
    expect(described(nodes)).toEqual([
      "host stage curve",
      "host input photo",
      "device stage pairs curve,photo",
      "device stage out pairs",
      "host result out out",
    ]);
    expect(nodes[2].memory).toBe("local");
  });

  test("follows a Func whose updates change sides", async () => {
    const source = `Var x("x"), xi("xi"); Func f("f");
      f(x) = x; f(x) *= 2; f(x) += 1;
      f.update(0).gpu_tile(x, xi, 8);`;
    expect(described(stageGraph(await subjectFor(source)))).toEqual([
      "host stage f",
      "device stage f.update(0) f",
      "host stage f.update(1) f.update(0)",
    ]);
  });

  test("joins both parts of a divided stage to what needs all of it", async () => {
    const source = `Var x("x"), xi("xi"); Func f("f"), out("out"); RDom r(1, 63);
      f(x) = x; f(r) += f(r - 1); out(x) = f(x % 64);
      f.compute_root().gpu_tile(x, xi, 8); out.gpu_tile(x, xi, 8);`;
    expect(described(stageGraph(await subjectFor(source, { hybrid: true })))).toEqual([
      "device stage f",
      "host stage f",
      "host stage f.update(0) f,f",
      "device stage out f.update(0)",
      "host stage out f.update(0)",
      "host result out out,out",
    ]);
  });
});

test("the timeline keeps build, allocations, copies and kernels apart, and gives each copy's reason", async () => {
  let now = 0;
  class Slow extends Simulator {
    isBuilt = false;
    launch(launch) {
      now += this.isBuilt ? 5 : 105;
      this.isBuilt = true;
      return super.launch(launch);
    }
    allocate(type, length, role) {
      now += 3;
      return super.allocate(type, length, role);
    }
    write(memory, elements, isPoison) {
      now += elements.length;
      super.write(memory, elements, isPoison);
    }
  }
  const { module } = subject.rebuilt;
  const timing = await timeRuns(module, subject.problem, new Slow(subject.program), () => now);
  const nameOf = ({ kind, why, buffer, origin }) => why ?? `${kind} ${buffer ?? origin.func.name}`;
  expect(timing.buildMs).toBe(100);
  expect(timing.events.map(({ event, ms }) => [nameOf(event), event.bytes, ms])).toEqual([
    ["compute curve", undefined, 0],
    ["allocate photo", 65, 3],
    ["out reads photo on the device.", 65, 65],
    ["allocate out", 256, 3],
    ["allocate curve", 1024, 3],
    ["out reads curve on the device.", 1024, 256],
    ["launch out", undefined, 5],
    ["out is an output, and the caller wants it on the host.", 256, 0],
  ]);
});

test("a host stage is timed from its start to its end", async () => {
  const { rebuilt, problem, program } = await subjectFor(`Var x("x"); Func out("out");
    out(x) = x; out(0) = 1;`);
  let now = 0;
  const timing = await timeRuns(rebuilt.module, problem, new Simulator(program), () => ++now);
  expect(timing.events.map(({ event, ms }) => [event.kind, event.origin.stage, ms])).toEqual([
    ["compute", 0, 1],
    ["compute", 1, 1],
  ]);
});

test("counting tells of each work-group as it starts", async () => {
  const fresh = await subjectFor(STAGED, { extents: { out: [64] } });
  const told = [];
  fresh.onProgress = (activity) => told.push(activity);
  await profile(fresh);
  expect(told).toEqual(
    [1, 2].map((group) => `Simulating compute_out (kernel 1 of 1), work-group ${group} of 2`),
  );
});

describe("the passes", () => {
  test("each starts where the last ended, and shows its own work", () => {
    const steps = passes(subject);
    const step = (wanted) => steps.find(({ name }) => name === wanted);
    expect(steps.slice(1).map(({ before }) => before)).toEqual(
      steps.slice(0, -1).map(({ after }) => after),
    );
    expect(step("inline").before).toContain("pairs(x) = toned(x) + 1");
    expect(step("inline").after).not.toContain("toned");
    expect(step("barriers")).toMatchObject({ added: 1, removed: 0 });
    expect(step("transfers").after).toContain("copy to device: curve");
    expect(steps.at(-1).after).toMatch(/launch compute_out .* groups of 33:\n +allocate float32/);
  });

  test("an expression that would print exponentially is cut short", async () => {
    const source = `Var x("x"); Func f("f"); Expr e = cast<float>(x);
      for (int i = 0; i < 60; i++) e = e * e;
      f(x) = e;`;
    const [{ before }] = passes(await subjectFor(source));
    expect(before).toContain("...");
    expect(before.length).toBeLessThan(5000);
  });
});
