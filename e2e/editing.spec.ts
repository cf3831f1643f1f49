// Typing, mistakes, several files, and whole programs.

import { expect } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

test("the panes follow the keys, and keep the last good output", async ({ explorer }) => {
  const { keyboard } = explorer.page;
  const loops = explorer.region("Loop nest");
  await explorer.open();
  await explorer.paste(INVERT);
  await expect(loops).toContainText("inverted");

  await keyboard.type("inverted.bound(x, 0,");
  await explorer.expectVerdict("error");
  await expect(loops).toContainText("Stale");
  await expect(loops).toContainText("inverted");

  await keyboard.type(" 136);");
  await expect(loops).not.toContainText("Stale");
  await explorer.expectPassOnWebGpu();
  await expect(explorer.status).toContainText("inverted 136×");
});

test("a mistake gets a marker, a message and a fix that can be undone", async ({ explorer }) => {
  const source = explorer.region("Pipeline");
  await explorer.open(linkTo({ language: "cpp", source: INVERT.replace(', yi("yi")', "") }));
  await explorer.expectVerdict("error");
  await expect(source.locator(".squiggly-error")).toBeVisible();
  const problem = source.getByRole("listitem");
  await expect(problem).toContainText("yi");
  await expect(problem).toContainText("pipeline.cpp:5:29");

  await problem.getByRole("button").last().click();
  await explorer.expectPassOnWebGpu();
  await expect(source.locator(".squiggly-error")).toHaveCount(0);

  await source.locator(".view-lines").click();
  await explorer.page.keyboard.press("ControlOrMeta+Z");
  await explorer.button("pipeline.cpp:5:29").click();
  await explorer.page.keyboard.press("ControlOrMeta+.");
  await expect(explorer.page.getByText("Quick Fix", { exact: true })).toBeVisible();
  await explorer.page.keyboard.press("Enter");
  await expect(problem).toHaveCount(0);
  await explorer.expectPassOnWebGpu();
});

test("undo takes back a paste, and stops at work that was opened", async ({ explorer }) => {
  const { keyboard } = explorer.page;
  const source = explorer.region("Pipeline");
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo({ language: "cpp", source: INVERT }));
  await explorer.paste("import halide as hl\nother = 1\n");
  await expect(source).toContainText("pipeline.py");
  await keyboard.press("ControlOrMeta+Z");
  await expect(source).toContainText("pipeline.cpp");
  await explorer.expectVerdict("exact");

  await explorer.open("#example/mandelbrot");
  await source.getByText("Mandelbrot").first().click();
  await keyboard.press("ControlOrMeta+Z");
  await keyboard.press("ControlOrMeta+Home");
  await keyboard.type("   ");
  await expect(source).toContainText(/\s{3}\S.*Mandelbrot/);
  await expect(source).not.toContainText("inverted");
});

test("a paste sets the language", async ({ explorer }) => {
  await explorer.open();
  await explorer.paste(`import halide as hl
x, xi = hl.Var("x"), hl.Var("xi")
squares = hl.Func("squares")
squares[x] = x * x
squares.gpu_tile(x, xi, 16)
`);
  await expect(explorer.page.getByRole("combobox", { name: "Language" })).toHaveValue("python");
  await expect(explorer.region("Kernels")).toContainText("squares");
  await explorer.expectPassOnWebGpu();
});

test("a header comes from its own tab", async ({ explorer }) => {
  const { page } = explorer;
  const source = `#include "level.h"\n${INVERT.replace("211", "LEVEL")}`;
  await explorer.open(linkTo({ language: "cpp", source }));
  await explorer.expectVerdict("error");

  await explorer.button("Add a header").click();
  await page.keyboard.type("level.h\n");
  await expect(page.getByRole("tab", { name: "level.h" })).toHaveAttribute("aria-selected", "true");
  await explorer.paste("#define LEVEL 177\n");
  await expect(explorer.region("Kernels")).toContainText("177");
  await explorer.expectPassOnWebGpu();
});

const PROGRAM = `#include "Halide.h"
using namespace Halide;
int main() {
  Var x("x"), y("y"), xi("xi");
  Func plain("plain"), tiled("tiled");
  plain(x, y) = x + y;
  tiled(x, y) = x * y;
  tiled.gpu_tile(x, xi, 16);
  Buffer<int> small = plain.realize({4, 4});
  printf("<b>corner</b> %d\\n", small(3, 3));
  for (int i = 0; i < REPEATS; i++) tiled.realize({1024, 1024});
  return 4;
}`;

test("a program has a console, and a picker for its pipelines", async ({ explorer }) => {
  await explorer.open(linkTo({ language: "cpp", source: PROGRAM.replace("REPEATS", "2") }));
  await expect(explorer.page.getByRole("log", { name: "Console" })).toHaveText("<b>corner</b> 6");
  await expect(explorer.region("Pipeline")).toContainText("exit status 4");
  await expect(explorer.region("Loop nest")).toContainText("tiled");
  await explorer.expectPassOnWebGpu();

  await explorer.page.getByRole("combobox", { name: "Showing" }).selectOption("1 of 2: plain");
  await expect(explorer.region("Loop nest")).toContainText("plain");
  await expect(explorer.status).toContainText("plain");
});

test("no pipeline takes another's place, nor its sizes", async ({ explorer }) => {
  const source = PROGRAM.replace("REPEATS", "1");
  await explorer.open(linkTo({ language: "cpp", source, extents: { tiled: [32, 4] } }));
  await explorer.expectPassOnWebGpu();

  await explorer.paste(source.replace("tiled.realize", "tiled.realise"));
  await explorer.expectVerdict("error");
  await expect(explorer.region("Loop nest")).toContainText("Stale");
  await expect(explorer.region("Loop nest")).toContainText("tiled");

  await explorer.page.getByRole("combobox", { name: "Showing" }).selectOption("1 of 2: plain");
  await expect(explorer.status).toContainText("later stopped with an error");
  await explorer.expectVerdict("exact");

  await explorer.paste(source.replace("return 4", "return 0"));
  await expect(explorer.status).toContainText("tiled 32×4");
  await explorer.page.getByRole("combobox", { name: "Showing" }).selectOption("1 of 2: plain");
  await expect(explorer.status).toContainText("plain");
  await explorer.expectVerdict("exact");
});

test("a long timing loop delays neither its pipeline nor the next edit", async ({ explorer }) => {
  await explorer.open(linkTo({ language: "cpp", source: PROGRAM.replace("REPEATS", "1000000") }));
  await expect(explorer.region("Kernels")).toContainText("tiled");
  await explorer.expectPassOnWebGpu();
  await expect(explorer.region("Pipeline")).toContainText("running…");

  await explorer.paste(INVERT);
  await expect(explorer.region("Kernels")).toContainText("inverted");
  await explorer.expectPassOnWebGpu();
});
