import { expect, test } from "vitest";
import { kernelOf, simulate } from "../testing/simulate.ts";
import { Profiler } from "./profiler.ts";
import { Tracer } from "./tracer.ts";

const BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);";

/** Two groups of two warps. */
async function profile(body: string) {
  const [text, observer] = [kernelOf(body), new Profiler()];
  const { found } = await simulate(text, { observer, groups: 2, size: 64, length: 8192 });
  expect(found).toEqual([]);
  return observer.profiles(text)[0];
}

test.each([
  [
    "out[i] = in[i];",
    {
      globalLoads: 128,
      globalStores: 128,
      globalBytes: 1024,
      globalRequests: 8,
      globalTransactions: 8,
    },
  ],
  ["out[i] = in[i + 1];", { globalTransactions: 4 + 8 }],
  ["out[i] = in[i * 32];", { globalTransactions: 4 + 128 }],
  ["out[i] = in[0];", { globalTransactions: 8, recomputedValues: 0 }],
  [
    "vstore4(vload4(i, in), i, out);",
    { globalLoads: 128, globalRequests: 8, globalTransactions: 32 },
  ],
  [
    "local int a[64]; a[l] = 1; out[i] = a[l];",
    { localLoads: 128, localStores: 128, bankConflicts: 0 },
  ],
  ["local int a[64][32]; a[l][0] = 1;", { bankConflicts: 4 * 31 }],
  ["local int a[64][33]; a[l][0] = 1;", { bankConflicts: 0 }],
  ["local int a[128]; a[2 * l] = 1;", { bankConflicts: 4 }],
  ["local int4 a[64]; a[l] = 1;", { bankConflicts: 0 }],
  ["local int a[1]; a[0] = 1;", { bankConflicts: 0 }],
  ["int a[2] = {1, 2}; out[i] = a[i & 1];", { globalLoads: 0, localLoads: 0 }],
  ["atomic_xchg(out, 1);", { atomics: 128, globalStores: 0, idleWorkItems: 0 }],
  ["if (l < 32) out[i] = 1;", { branches: 4, divergentBranches: 0, idleWorkItems: 64 }],
  ["if (l < 40) out[i] = 1;", { branches: 4, divergentBranches: 2, idleWorkItems: 48 }],
  [
    "for (int j = 0; j < 2; j++) if (j == (l & 1)) out[i] = 1;",
    { globalRequests: 8, divergentBranches: 8 },
  ],
  ["out[min(i / 64 * 64, 36) + l] = in[min(i / 64 * 64, 36) + l];", { recomputedValues: 28 }],
  [
    `local int a[66]; for (int j = l; j < 66; j += 64) a[j] = in[i - l + j] & 1; ${BARRIER} out[i] = a[l] + a[l + 2];`,
    { recomputedValues: 2 },
  ],
  ["local int a[64]; a[l] = 0;", { recomputedValues: 0 }],
])("counts %s", async (body, counters) => {
  expect((await profile(body)).counters).toMatchObject(counters);
});

test("counts by line", async () => {
  const body = `local int a[64];\na[l] = in[i];\n${BARRIER}\nif (l < 8)\nout[i] = a[l] + a[l + 8];`;
  expect(await profile(body)).toMatchObject({
    kernel: "k",
    launches: 1,
    workItems: 128,
    counters: { idleWorkItems: 0 },
    lines: [
      { line: 2, counters: { globalLoads: 128, localStores: 128, idleWorkItems: 0 } },
      { line: 4, counters: { divergentBranches: 2 } },
      { line: 5, counters: { localLoads: 32, globalStores: 16, idleWorkItems: 112 } },
    ],
  });
});

test("traces one group from barrier to barrier", async () => {
  const observer = new Tracer({ launch: 0, group: [1, 0, 0] });
  await simulate(kernelOf(`local int a[2]; a[l] = in[i]; ${BARRIER} out[i] = a[1 - l];`), {
    observer,
    size: 2,
  });
  const steps = observer.accesses.map(
    ({ phase, item, site, region, offset }) =>
      `${phase} ${item} ${site.action} ${region.layout.name}[${offset / site.size}]`,
  );
  expect(steps).toEqual([
    ...["0 0 read in[2]", "0 0 write a[0]", "0 1 read in[3]", "0 1 write a[1]"],
    ...["1 0 read a[1]", "1 0 write out[2]", "1 1 read a[0]", "1 1 write out[3]"],
  ]);
});
