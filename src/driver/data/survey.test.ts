// The arrays of a run, who wrote them, what an element reads, and one group step by step.

import { expect, test } from "vitest";
import { offsetOf } from "../../validate/arrays.ts";
import { STANDINGS } from "../../validate/verdict/verdict.ts";
import { locatorOf } from "./axes.ts";
import { footprint } from "./footprint.ts";
import { groupTrace } from "./group-trace.ts";
import { lanesOf, localContents, warpCost } from "./playback.ts";
import { survey } from "./survey.ts";
import { BLUR, extentsOf, subjectOf, valueAt } from "./testing/subject.ts";

const FIRST_GROUP = { launch: 0, group: [0, 0, 0] };

const COPY = `ImageParam in(Float(32), 2, "in"); out(x, y) = in(x, y);
  out.gpu_tile(x, y, xi, yi, 32, 2);`;

/** The generated signature of COPY's kernel, with another body. */
async function withBody(body) {
  const settings = { extents: { out: [64, 64] } };
  const { kernels } = await subjectOf(COPY, settings);
  const head = kernels.slice(0, kernels.indexOf("{", kernels.indexOf("void compute_out")));
  const edited = `${head} { int l = get_local_id(0) + 32 * get_local_id(1); ${body} }`;
  return subjectOf(COPY, { ...settings, kernels: edited });
}

function outline({ steps, memories }) {
  return steps.map((step) =>
    step.kind === "barrier"
      ? "|"
      : `${step.kind} ${memories[step.memory].name} ${step.items.length}`,
  );
}

test("every Func has values, whether or not memory holds it", async () => {
  const { datasets } = await survey(await subjectOf(BLUR));
  const [input, f, out] = ["in", "f", "out"].map((n) => datasets.find(({ name }) => name === n));
  expect([input.role, f.role, out.role]).toEqual(["input", "fleeting", "output"]);
  expect(datasets.some(({ role }) => role === "inlined")).toBe(true);
  expect(f.actual.dims[1]).toMatchObject({ min: -1, extent: 70 });
  const row = [9, 10, 11].map((x) => valueAt(input.actual, x, 30));
  expect(valueAt(f.actual, 10, 30)).toBe(row[0] + row[1] + row[2]);
  expect(new Set(out.standings)).toEqual(new Set([STANDINGS.indexOf("exact")]));
});

test("each element has its author, and a shifted tile's elements have two", async () => {
  const { authorships, groups, datasets } = await survey(await subjectOf(BLUR));
  const [{ groups: owners, items, shared }] = authorships;
  const at = (...coordinates) => offsetOf(datasets.at(-1).actual.dims, coordinates);
  expect(groups[owners[at(35, 10)]].group).toEqual([2, 1, 0]);
  expect([items[at(35, 10)], shared[at(35, 10)]]).toEqual([2 * 16 + 3, 0]);
  expect([groups[owners[at(90, 0)]].group[0], shared[at(90, 0)]]).toEqual([6, 1]);
});

test("an update has authors of its own, and each launch of a host loop has its groups", async () => {
  const body = `out(x, y, c) = x + c; out(x, y, c) += y;
    out.gpu_tile(x, y, xi, yi, 8, 8); out.update().gpu_tile(x, y, xi, yi, 4, 4);`;
  const { authorships, groups, datasets } = await survey(await subjectOf(body));
  const offset = offsetOf(datasets[0].actual.dims, [9, 9, 2]);
  expect(authorships.map((each) => groups[each.groups[offset]])).toMatchObject([
    { launch: 2, group: [1, 1, 0] },
    { launch: 5, group: [2, 2, 0] },
  ]);
});

test("a Func that is stored a strip at a time shows as memory too", async () => {
  const body = `f(x, y) = x + y; out(x, y) = f(x, y) * 2;
    out.split(y, y, yi, 16); f.compute_at(out, y).gpu_tile(x, xi, 16);`;
  const { datasets, authorships } = await survey(await subjectOf(body));
  expect(datasets.map(({ role }) => role)).toEqual(["fleeting", "output", "scratch"]);
  expect(authorships.map(({ buffer }) => buffer)).toEqual(["f"]);
});

test.for([
  ["on the device", BLUR],
  ["on the host", BLUR.replace(/out\.gpu_tile.*/s, "f.compute_root();")],
])("an element's footprint reaches through every producer, %s", async ([, body]) => {
  const subject = await subjectOf(body);
  const { datasets } = await survey(subject);
  const reads = async (name, coordinates) => {
    const { dims } = datasets.find((each) => each.name === name).actual;
    const offsets = (await footprint(subject, { name: "out", coordinates })).get(name);
    return offsets.map((offset) => locatorOf(dims)(offset).join()).sort();
  };
  expect(await reads("f", [5, 0])).toEqual(["5,-1", "5,0", "5,1"]);
  expect(await reads("in", [5, 5])).toHaveLength(9);
  expect(await reads("in", [0, 0])).toEqual(["0,0", "0,1", "1,0", "1,1"]);
});

test("a group fills its local memory, waits, and then reads it", async () => {
  const subject = await subjectOf(BLUR);
  const trace = await groupTrace(subject, { launch: 0, group: [2, 1, 0] });
  expect(outline(trace)).toEqual([
    ...["read in 160", "read in 160", "read in 160", "write f 160", "|"],
    ...["read f 128", "read f 128", "read f 128", "write out 128"],
  ]);
  const local = trace.memories.findIndex(({ isLocal }) => isLocal);
  expect(new Set(localContents(trace, local, 3).standings)).toEqual(new Set([0]));
  const { actual } = localContents(trace, local, 4);
  const f = (await survey(subject)).datasets.find(({ name }) => name === "f");
  expect(extentsOf(actual.dims)[1]).toBe(10);
  expect(valueAt(actual, 3, 1)).toBe(valueAt(f.actual, 35, 8));
});

test("work-items that part are lined up again", async () => {
  const body = `float s = 0; for (int k = 0; k < l % 3; k++) s += in[k];
    if (l == 5) out[9] = s; out[64 + l] = in[l];`;
  const trace = await groupTrace(await withBody(body), FIRST_GROUP);
  expect(outline(trace)).toEqual([
    "read in 42",
    "read in 21",
    "write out 1",
    "read in 64",
    "write out 64",
  ]);
  expect(trace.steps[2].quote.text).toContain("out[9]");
});

test.for([
  ["out[l] = in[l];", "Coalesced", 1],
  ["out[l] = in[7];", "Broadcast", 1],
  ["out[l] = in[l + 1];", "Mostly coalesced", 2],
  ["out[l] = in[l / 16 * 64];", "Mostly broadcast", 2],
  ["out[l] = in[4 * l];", "Strided", 4],
  ["atomic_inc((global int *)out + l % 2);", "Contended", 1],
  ["out[l] = in[64 * l];", "Scattered", 32],
  ["local float t[2048]; t[32 * l] = 1;", "32-way bank conflict", 32],
  ["local float t[2112]; t[33 * l] = 1;", "No bank conflict", 1],
])("a warp that runs %s is %s", async ([body, title, count]) => {
  const { steps, memories } = await groupTrace(await withBody(body), FIRST_GROUP);
  const [step] = steps;
  const cost = warpCost(step, lanesOf(step, 1), memories[step.memory].isLocal);
  expect(cost).toMatchObject({ title, count });
});

test("an edit that strays is drawn as far as it can be, with its finding", async () => {
  const subject = await withBody("local float t[8]; t[l - 4] = 1; out[l - 4] = in[l];");
  expect((await survey(subject)).objections).toEqual([expect.stringContaining("Out of bounds")]);
  const trace = await groupTrace(subject, FIRST_GROUP);
  expect([...localContents(trace, 0, 1).actual.elements]).toEqual(Array(8).fill(1));
});

test("a long trace keeps the start of every work-item", async () => {
  const body =
    "float s = 0; if (get_group_id(0) + get_group_id(1) == 0) for (int k = 0; k < 5000; k++) s += in[l]; out[l] = s;";
  const { steps, isCutShort } = await groupTrace(await withBody(body), FIRST_GROUP);
  expect([isCutShort, steps.length, steps.at(-1).items.length]).toEqual([true, 4096, 64]);
});

test("a stage kept in an image has authors and readers too", async () => {
  const body = `f(x, y) = cast<float>(x + y); out(x, y) = f(x, y) + f(x + 1, y);
    f.compute_root().store_in(MemoryType::GPUTexture).gpu_tile(x, y, xi, yi, 8, 4);
    out.gpu_tile(x, y, xi, yi, 8, 4);`;
  const subject = await subjectOf(body);
  const { authorships, datasets } = await survey(subject);
  expect(subject.kernels).toContain("image2d_t");
  expect(authorships.map(({ buffer }) => buffer)).toEqual(["f", "out"]);
  const { steps } = await groupTrace(subject, { launch: 1, group: [1, 1, 0] });
  expect(locatorOf(datasets[0].actual.dims)(steps[0].offsets[0] / 4)).toEqual([8, 4]);
});
