import { describe, expect, test } from "vitest";
import { diagnosticsOf } from "./findings.ts";
import { kernelOf, simulate } from "./testing/simulate.ts";

const LOCAL = "barrier(CLK_LOCAL_MEM_FENCE);";
const GLOBAL = "barrier(CLK_GLOBAL_MEM_FENCE);";

/** Each row is a kernel's body, then what is found in it, then any helper functions. */
function testFindings(rows: [string, string[], string?][]) {
  test.each(rows)("%s", async (body, expected, helpers = "") => {
    const { found } = await simulate(helpers + kernelOf(body), { loopLimit: 10_000 });
    expect(found).toEqual(expected);
  });
}

describe("bounds", () => {
  testFindings([
    ["out[i] = in[i + 1];", ["out-of-bounds at in[i + 1]"]],
    ["out[i - 1] = 1;", ["out-of-bounds at out[i - 1]"]],
    ["out[i] = in[(uint)i - 1];", ["out-of-bounds at in[(uint)i - 1]"]],
    ["out[i] = in[1 << 30];", ["out-of-bounds at in[1 << 30]"]],
    ["out[i] = in[(size_t)i - 1 + 1];", []],
    ["out[i] = vload2(0, in + i).x;", ["out-of-bounds at vload2(0, in + i)"]],
    ["local int a[3]; a[l] = 1;", ["out-of-bounds at a[l]"]],
    ["int a[3] = {0}; out[i] = a[l];", ["out-of-bounds at a[l]"]],
    ["constant int a[3] = {1, 2, 3}; out[i] = a[l];", ["out-of-bounds at a[l]"]],
    ["int a[2][3] = {0}; out[i] = a[0][l];", ["out-of-bounds at a[0][l]"]],
    ["int a[2][3] = {0}, *p = &a[0][0]; out[i] = p[l] + (&a[0][3] - p);", []],
    ["struct { int a[3], b; } s = {0}; out[i] = s.a[l];", ["out-of-bounds at s.a[l]"]],
    ["int a = 1, b = 2, *p = &a; out[i] = p[1] + *&b;", ["out-of-bounds at p[1]"]],
    ["int a[2]; a[0] = a[1] = 1; out[i] = a[2];", ["out-of-bounds at a[2]"]],
    [
      "out[i] = vload_half(16, (global half *)in);",
      ["out-of-bounds at vload_half(16, (global half *)in)"],
    ],
    ["global int *p = 0; *p = 1;", ["out-of-bounds at *p"]],
    ["atomic_inc(out + 8);", ["out-of-bounds at atomic_inc(out + 8)"]],
    ["global const int *p = in - 100; out[i] = i < 0 ? *p : p[100];", []],
    [
      "out[i] = *(global int *)((global char *)in + 1);",
      ["misaligned-access at *(global int *)((global char *)in + 1)"],
    ],
    ["global int2 *p = (global int2 *)(in + 1); out[i] = p[0].x;", ["misaligned-access at p[0]"]],
    ["out[i] = vload2(0, in + 1).x;", []],
  ]);

  test("names the work-item and the element", async () => {
    const text = kernelOf("local int tile[2][2];\ntile[l][i / 7] = 0;");
    const { findings, lineOf } = await simulate(text);
    expect(findings).toMatchObject([
      {
        message:
          "Work-item 2 of group 0 writes tile[2][0], outside the 4 elements of that local memory.",
        workItem: { kernel: "k", launch: 0, group: [0, 0, 0], local: [2, 0, 0] },
        element: { memory: "tile", index: 4 },
      },
    ]);
    expect(lineOf(findings[0].span)).toBe(2);
  });
});

describe("undefined values", () => {
  const read = (what: string) => [`uninitialized-read at ${what}`];
  testFindings([
    ["out[i] = tmp[i] + 1;", read("tmp[i]")],
    ["out[i] += 1;", read("out[i]")],
    ["int a; out[i] = a;", read("a")],
    ["int a; if (l) a = 1; out[i] = a;", read("a")],
    ["int a = a + 1; out[i] = a;", read("a")],
    ["switch (l) { case 0:; int a = 1; default: out[i] = a; }", read("a")],
    ["int2 v; v.x = 1; out[i] = v.x;", []],
    ["int2 v; v.x = 1; out[i] = v.yx.x;", read("v")],
    ["int a[2]; a[0] = a[1] = 1; if (tmp[i]) a[1] = 2; out[i] = a[0];", []],
    ["int a[2]; a[0] = a[1] = 1; if (tmp[i]) a[1] = 2; out[i] = a[1];", read("tmp[i]")],
    ["int a[2]; a[0] = 1; out[i] = a[l & 1];", read("a[l & 1]")],
    ["for (int j = 0; j < 2; j++) { int a[1]; if (!j) a[0] = 1; out[i] = a[0]; }", read("a[0]")],
    [`local int a[4]; if (i < 4) a[l] = 1; ${LOCAL} out[i] = a[3 - l];`, read("a[3 - l]")],
    ["((global char *)tmp)[4 * i] = 1; out[i] = tmp[i];", read("tmp[i]")],
    ["((global char *)tmp)[4 * i] = 1; out[i] = ((global char *)tmp)[4 * i];", []],
    ["atomic_add(out, 1);", read("atomic_add(out, 1)")],
    ["atomic_xchg(out, 1);", []],
    ["out[i] = twice(tmp[i]);", read("tmp[i]"), "int twice(int a) { return 2 * a; }"],
    ["out[i] = half_done(l);", read("half_done"), "int half_done(int a) { if (a) return 1; }"],
    ["S s; s.a = 1; S t = s; out[i] = t.a;", [], "typedef struct { char a; int b; } S;"],
    ["S s; s.a = 1; S t = s; out[i] = t.b;", read("s"), "typedef struct { char a; int b; } S;"],
    [
      "S s; s.a = s.b = 1; if (!l) ((global S *)out)[i / 4] = s;",
      [],
      "typedef struct { char a; int b; } S;",
    ],
    ["out[i] = n / l;", ["division-by-zero at n / l"]],
    ["int q = n % l; out[i] = l ? q : 0;", []],

    // What rounded-up tiles do.
    ["tmp[i] = tmp[i] * 2; out[i] = 1;", []],
    ["int g = tmp[i]; out[i] = l < 9 ? 1 : g;", []],
    ["out[i] = select((int2)(1), (int2)(tmp[i]), (int2)(0, -1)).x;", []],
    ["tmp[i] = in[clamp(tmp[i], 0, 7)]; out[i] = 1;", []],
    ["if (tmp[i] < 0) tmp[i] = 1; out[i] = 1;", []],
    ["int g; tmp[0] = g + i; out[i] = 1;", []],
    ["out[i] = tmp[i]; out[i] = 1;", []],

    // What depends on them.
    ["out[i] = in[clamp(tmp[i], 0, 7)];", read("tmp[i]")],
    ["out[tmp[i] & 7] = 1;", read("tmp[i]")],
    ["int g; out[i] = in[g - 1];", [...read("g"), "out-of-bounds at in[g - 1]"]],
    ["out[i] = tmp[i] ? 1 : 2;", read("tmp[i]")],
    ["out[i] = 1; if (tmp[i] == 99) out[i] = 2;", read("tmp[i]")],
    ["out[i] = 1; if (tmp[i] != 99) return; out[i] = 2;", read("tmp[i]")],
    ["int a = 1; if (tmp[i] == 99) a = 2; out[i] = a;", read("tmp[i]")],
    ["int a = 1; tmp[i] == 99 && (a = 2); out[i] = a;", read("tmp[i]")],
    ["int j = 0; for (; j < 3; j++) if (tmp[i] == 99) break; out[i] = j;", read("tmp[i]")],
    ["int a[1] = {0}; if (tmp[i] != 99) a[0] = 2; out[i] = a[0];", read("tmp[i]")],
    [
      "out[i] = sign_of(tmp[i]);",
      read("tmp[i]"),
      "int sign_of(int a) { if (a == 99) return 1; return 0; }",
    ],
    [`if (tmp[0] != 99) ${LOCAL}`, read("tmp[0]")],
    [
      `int g; if (!l) tmp[i / 4] = g; else tmp[i / 4] = 1; ${GLOBAL} out[i] = tmp[i / 4];`,
      read("g"),
    ],
  ]);

  test("are followed from launch to launch, and blamed on the first read", async () => {
    const first = kernelOf("\nint a[2]; a[0] = i; tmp[i] = a[i == 6];", "first");
    const { findings, lineOf } = await simulate(`${first}\n${kernelOf("out[7 - i] = tmp[i];")}`);
    expect(findings).toMatchObject([
      {
        workItem: { kernel: "first", launch: 0, group: [1, 0, 0], local: [2, 0, 0] },
        element: { memory: "a", index: 1 },
        other: { workItem: { kernel: "k", launch: 1 }, message: expect.stringContaining("out[1]") },
      },
    ]);
    expect(diagnosticsOf(findings[0]).map(({ span }) => lineOf(span))).toEqual([2, 3]);
  });
});

describe("long runs of statements, which get functions of their own", () => {
  const filler = "sum += (l + 1) * 2 - l;".repeat(80);
  const read = (what: string) => [`uninitialized-read at ${what}`];
  test.each([
    [`int2 v = 1; int a[2]; ${filler} v.y = a[1] = l; ${filler} out[i] = v.x + a[1];`, []],
    [`int a[2]; a[0] = 1; ${filler} ${LOCAL} ${filler} out[i] = a[1];`, read("a[1]")],
    [
      `for (int j = 0; j < n; j++) { int own = j; own++; ${filler} if (tmp[i]) break; }`,
      read("tmp[i]"),
    ],
    [
      `if (l) goto end; int skipped = 1; ${filler} end: ${filler} out[i] = skipped;`,
      read("skipped"),
    ],
  ])("keep their variables and taints, %#", async (body, expected) => {
    const { found } = await simulate(kernelOf(`int sum = out[i] = 0; ${body} out[i] += sum;`));
    expect(found).toEqual(expected);
  });

  test("hand back what they compute", async () => {
    const body = `int sum = 0; for (int j = 0; j < n; j++) { ${filler} } ${filler} out[i] = sum;`;
    expect((await simulate(kernelOf(body))).out.slice(0, 2)).toEqual([800, 1200]);
  });
});

describe("races", () => {
  const race = (what: string) => [`data-race at ${what}`];
  const filled = `local int a[4]; a[l] = l; ${LOCAL}`;
  testFindings([
    ["out[0] = i;", race("out[0]")],
    ["out[0] = 1;", []],
    ["out[l] = i;", race("out[l]")],
    ["out[l] = l;", []],
    ["out[l] = l; if (i == 5) out[1] = 0;", race("out[1]")],
    [`out[l] = l; ${GLOBAL} ${GLOBAL} if (i == 5) out[2] = 0;`, race("out[2]")],
    [`out[i / 4] = 1; ${LOCAL} if (l == 3) out[i >> 2] = 2;`, race("out[i >> 2]")],
    [`${filled} out[i] = a[3 - l];`, []],
    ["local int a[4]; a[l] = l; out[i] = a[l / 2];", race("a[l / 2]")],
    [`local int a[4]; a[l] = l; ${GLOBAL} out[i] = a[3 - l];`, race("a[3 - l]")],
    [`${filled} out[i] = a[3]; a[l + 0] = 7;`, race("a[l + 0]")],
    [`${filled} out[i] = a[0]; ${GLOBAL} if (!l) a[l * 1] = 7;`, race("a[l * 1]")],
    [`${filled} out[i] = a[0]; ${LOCAL} a[l] = 7;`, []],
    [`tmp[i] = i; ${GLOBAL} out[i] = tmp[i ^ 1];`, []],
    [`tmp[i] = i; ${LOCAL} out[i] = tmp[i ^ 1];`, race("tmp[i ^ 1]")],
    [`tmp[i] = i; ${GLOBAL} out[i] = tmp[l];`, race("tmp[l]")],
    [`${filled} atomic_inc(a); ${LOCAL} out[i] = a[0];`, []],
    [`${filled} atomic_inc(a); if (l == 3) out[i] = a[0];`, race("a[0]")],
    [`${filled} if (!l) a[0] = 5; atomic_inc(a);`, race("atomic_inc(a)")],
    [`${filled} atomic_inc(a); if (l == 3) a[0] = 5;`, race("a[0]")],
    [`${filled} a[0]++;`, race("a[0]")],
    ["((global char *)out)[i] = i;", []],
    ["out[i] = 0; if (i == 7) ((global char *)out)[1] = 1;", race("((global char *)out)[1]")],
    ["global int *p = (global int *)in; out[i] = in[7]; if (i == 7) p[7] = 0;", race("p[7]")],
  ]);

  test("name both accesses", async () => {
    const text = kernelOf("\nif (i == 2) tmp[3] = 1;\nif (i == 5) out[0] = tmp[3];");
    const { findings, lineOf } = await simulate(text);
    expect(diagnosticsOf(findings[0]).map((each) => [lineOf(each.span), each.message])).toEqual([
      [
        3,
        "Work-item 1 of group 1 reads tmp[3], which work-item 2 of group 0 writes. Nothing can order two work-groups of one launch.",
      ],
      [2, "Work-item 2 of group 0 writes tmp[3] here."],
    ]);
  });

  test("do not reach across launches", async () => {
    const text = kernelOf("tmp[i] = i;", "first") + kernelOf("out[i] = tmp[7 - i];");
    expect(await simulate(text)).toMatchObject({ found: [], out: [7, 6, 5, 4, 3, 2, 1, 0] });
  });
});

describe("barriers", () => {
  const diverges = [`divergent-barrier at ${LOCAL.slice(0, -1)}`];
  const wait = `void wait() { ${LOCAL} }`;
  testFindings([
    [`if (l < 2) ${LOCAL}`, diverges],
    [`if (l >= 2) ${LOCAL}`, diverges],
    [`if (l == 1) return; ${LOCAL}`, diverges],
    [`if (l) ${LOCAL} else ${GLOBAL}`, diverges],
    [`for (int j = 0; j <= l; j++) ${LOCAL}`, diverges],
    [`for (int j = 0; j < 4; j++) if (j == l) ${LOCAL}`, diverges],
    ["if (l) wait(); else wait();", diverges, wait],
    [`if (l) goto meet; out[i] = 1; meet: ${LOCAL}`, []],
    [`if (l) goto end; ${LOCAL} end:;`, diverges],
    ["if (i < 4) wait();", [], wait],
    ["for (int j = 0; j < n; j++) { for (int k = 0; k < l; k++) {} wait(); }", [], wait],
  ]);
});

describe("loops", () => {
  testFindings([
    ["again: if (n) goto again;", ["runaway-loop at again"]],
    ["while (n) {}", ["runaway-loop at while (n)"]],
    [`for (;;) ${LOCAL}`, ["runaway-loop at for (;;)"]],
    ["while (n) for (int j = 0; j < 9; j++) out[i] = j;", ["runaway-loop at while (n)"]],
    ["for (int j = 0; j < 9; j++) while (n) {}", ["runaway-loop at while (n)"]],
    ["for (int j = 0; j < 2400; j++) out[i] = j;", []],
  ]);
});
