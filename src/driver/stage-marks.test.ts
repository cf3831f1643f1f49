import { expect, test } from "vitest";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { markStages } from "./stage-marks.ts";

/** Each Func reads the last, and the one eight before it, which a plain cycle would colour alike. */
async function marksOfChain(length, schedule = "") {
  const source = `Var x("x"); std::vector<Func> f;
    for (int i = 0; i < ${length}; i++) {
      f.push_back(Func("f" + std::to_string(i)));
      f[i](x) = x + (i > 0 ? Expr(f[i - 1](x)) : Expr(0)) + (i > 7 ? Expr(f[i - 8](x)) : Expr(0));
      ${schedule}
    }
    f.back().compile_jit();`;
  const marks = markStages(await capturePipeline(source, { language: "cpp" }));
  return marks.toSorted((a, b) => a.name.slice(1) - b.name.slice(1));
}

test("eight Funcs have a hue each, whatever their schedule", async () => {
  const marks = await marksOfChain(8);
  expect(marks.map(({ hue }) => hue)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(await marksOfChain(8, "if (i % 2) f[i].compute_root();")).toEqual(marks);
});

test("patterns tell apart the Funcs of one hue", async () => {
  const marks = await marksOfChain(22, "f[i].compute_root();");
  expect(new Set(marks.map(({ hue, pattern }) => `${hue} ${pattern}`)).size).toBe(22);
});

test("no Func has the hue of one that it reads", async () => {
  const hues = (await marksOfChain(60, "if (i % 3) f[i].compute_root();")).map(({ hue }) => hue);
  expect(hues).toHaveLength(60);
  expect(hues.filter((hue, i) => hue === hues[i - 1] || hue === hues[i - 8])).toEqual([]);
});
