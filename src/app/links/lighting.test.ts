import { expect, test } from "vitest";
import { translateKernels } from "../../driver/check.ts";
import { explore } from "../../driver/explore.ts";
import { CPP, STAGED } from "../../driver/inspect/testing/subjects.ts";
import { listingText } from "../../ir/listing.ts";
import { positionAt } from "../../ir/source.ts";
import { linksOfEdit, linksOfTranslation } from "./derived.ts";
import { anchorsAt, glowOf, linesWorthSeeing, litAnchors } from "./lighting.ts";

async function compiled(source, more = {}) {
  return explore({ language: "cpp", source, ...more }, await CPP, () => {}).generated;
}

const staged = await compiled(STAGED);

function pointAt(word, source = STAGED, { links } = staged) {
  const place = positionAt(source, source.indexOf(word));
  return { kind: "source", anchors: anchorsAt(links.anchors, "pipeline.cpp", place) };
}

function lineWith(pane, words, generated = staged) {
  const index = generated[pane].findIndex(({ text }) => text.includes(words));
  return { kind: "line", link: generated.links[pane][index] };
}

function lit(pane, focus, generated = staged) {
  const isLit = (link) => link && glowOf(link, focus) === "strong";
  const lines = generated[pane].filter((_, index) => isLit(generated.links[pane][index]));
  return lines.map(({ text }) => text.trim()).join("\n");
}

test.each([
  ["gpu_threads(xi)", "loopNest", "gpu_thread xi", "gpu_block"],
  ["gpu_threads(xi)", "host", "group_size[] = {33", "clSetKernelArg"],
  ["gpu_threads(xi)", "host", "clEnqueueNDRangeKernel", "offload_upload"],
  ["gpu_threads(x);", "kernels", "get_local_id", "get_group_id"],
  ["gpu_blocks", "kernels", "get_group_id", "get_local_id"],
  ["split", "loopNest", "gpu_block x", "produce"],
  ["compute_at", "kernels", "__local float pairs", "void compute_out"],
  ["compute_at", "kernels", "barrier(", "7.0f"],
  ["compute_root", "host", "offload_allocate", "clEnqueue"],
  ["curve(i) =", "host", "255.0f", "clEnqueue"],
  ["toned(x) =", "kernels", "3.0f", "7.0f"],
  ["pairs(x) * pairs", "kernels", "pairs[xi] * pairs[xi + 1]", "3.0f"],
])("%s lights, in the %s, %s and not %s", (word, pane, wanted, unwanted) => {
  expect(lit(pane, pointAt(word))).toContain(wanted);
  expect(lit(pane, pointAt(word))).not.toContain(unwanted);
});

test("a loop leads back to each directive that made it, and on to its launch", () => {
  const loop = lineWith("loopNest", "gpu_block x");
  expect(litAnchors(staged.links.anchors, loop).map(({ start }) => start.line)).toEqual([11, 10]);
  expect(lit("host", loop)).toContain("clEnqueueNDRangeKernel");
});

test("between directives, all on the line count, and a declaration of Vars is none", () => {
  expect(pointAt("pairs.compute_at").anchors.map(({ funcs }) => funcs)).toEqual([
    ["pairs"],
    ["pairs"],
  ]);
  expect(pointAt("Var x").anchors).toEqual([]);
});

test("an output's definition scrolls to its launch, not to the checks of its buffer", () => {
  const [first] = linesWorthSeeing(staged.links.host, pointAt("out(x) ="));
  expect(staged.host[first - 1].text).toMatch(/on the device/);
});

test("a line of one Func lights no other that the same helper made", async () => {
  const generated = await compiled(`#include "Halide.h"
    using namespace Halide;
    Var x("x");
    Func twice(Func in, const char *name) {
      Func f(name);
      f(x) = in(x) * 2;
      return f.compute_root();
    }
    int main() {
      Func ramp("ramp"), out("out");
      ramp(x) = x;
      out(x) = twice(twice(ramp, "first"), "second")(x);
      out.compile_jit();
    }`);
  const shown = lit("loopNest", lineWith("loopNest", "store first", generated), generated);
  expect(shown).toMatch(/^store first .*\nproduce first:$/);
});

test("a definition in a header is anchored there, whatever its line endings", async () => {
  const headers = [
    { name: "f.h", text: "// é\r\nvoid define(Func f, Var x) {\r\n  f(x) = x;\r\n}" },
  ];
  const source = `#include "f.h"\nVar x("x"); Func f("f"); define(f, x);`;
  const { links } = await compiled(source, { headers });
  expect(links.anchors.filter(({ isDefinition }) => isDefinition)).toMatchObject([
    { file: "f.h", start: { line: 3, column: 3 }, funcs: ["f"] },
  ]);
});

test("links survive an edit of the kernels, and reach the WGSL", () => {
  const text = listingText(staged.kernels);
  const edited = `// mine\n${text.replace("7.0f", "8.0f")}`;
  const links = linksOfEdit(staged.links.kernels, text, edited);
  expect(links.slice(0, staged.kernels.length + 1)).toEqual([undefined, ...staged.links.kernels]);

  const wgsl = translateKernels(edited);
  const line = wgsl.findIndex(({ text }) => /\b255|\b3(\.0)?f\b/.test(text));
  expect(linksOfTranslation(links, edited, wgsl)[line].func).toBe("pairs");
});
