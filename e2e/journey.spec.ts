// The main job, from a paste to a checked download.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { command, ROOT, succeeds } from "../src/driver/testing/commands.ts";
import { Explorer, linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

test("paste, read, validate, share, reopen, download and check", async ({ explorer, browser }) => {
  const { page } = explorer;
  await explorer.open();
  await explorer.expectPassOnWebGpu();

  await explorer.paste(INVERT);
  await expect(explorer.region("Loop nest")).toContainText("inverted");
  await expect(explorer.region("Host code")).toContainText("inverted");
  await expect(explorer.region("Kernels")).toContainText("__kernel");
  await expect(explorer.region("Kernels")).toContainText("211");
  await explorer.expectPassOnWebGpu();
  await expect(explorer.status).toContainText(/photo \d+×\d+/);

  await page.getByRole("tab", { name: "WGSL" }).click();
  await expect(explorer.region("Kernels")).toContainText("var<storage");

  await explorer.button("Share").click();
  await expect(page.getByRole("alert", { name: "Notice" })).toContainText("copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(page.url());

  const visitor = new Explorer(await browser.newPage(), link);
  await visitor.open();
  await expect(visitor.region("Pipeline")).toContainText("211 - photo(x, y)");
  await visitor.expectPassOnWebGpu();
  await visitor.withDownload(async (project) => {
    expect(readFileSync(join(project, "kernels.cl"), "utf8")).toContain("211");
    expect((await succeeds(command(project, "make", "check"))).stdout).toContain("exact");
  });
  await visitor.page.close();
});

test("a broken kernel is wrong, on the page and in the download", async ({ explorer }) => {
  await explorer.open(linkTo({ language: "cpp", source: INVERT }));
  const generated = await explorer.downloadKernels();
  const kernels = generated.replace("211", "212");
  await explorer.open(linkTo({ language: "cpp", source: INVERT, kernels }));
  await expect(explorer.region("Kernels")).toContainText("Edited");
  await expect(explorer.region("Kernels")).toContainText("212");
  await explorer.expectVerdict("wrong");
  await expect(explorer.status).toHaveAttribute("data-device", "webgpu");
  await expect(explorer.status).toContainText(/inverted\(\d+, \d+\)/);

  await explorer.withDownload(async (project) => {
    expect(readFileSync(join(project, "kernels.cl"), "utf8")).toBe(kernels);
    const { status, stdout, stderr } = await command(project, "make", "check");
    expect(status).not.toBe(0);
    expect(stdout + stderr).toContain("wrong");
  });

  await explorer.paste(generated.replace("211", "undeclared"), "Kernels");
  await explorer.expectVerdict("error");
  await expect(explorer.region("Kernels").getByRole("listitem")).toContainText("undeclared");
  await expect(explorer.region("Kernels").locator(".squiggly-error")).toBeVisible();

  await explorer.button("Reset to generated").click();
  await expect(explorer.region("Kernels")).not.toContainText("Edited");
  await explorer.expectPassOnWebGpu();
});

const BENCHMARKS = join(ROOT, "bench/pipelines");
test("every benchmark validates", async ({ explorer }) => {
  test.slow();
  // Only the fragment changes, so the page and its workers load once.
  for (const name of readdirSync(BENCHMARKS)) {
    await test.step(name, async () => {
      const source = `// ${name}\n${readFileSync(join(BENCHMARKS, name), "utf8")}`;
      await explorer.open(linkTo({ language: "cpp", source }));
      await expect(explorer.region("Pipeline")).toContainText(`// ${name}`);
      await explorer.expectPassOnWebGpu(/^(exact|within-rounding)$/);
    });
  }
});

test("parallel loops are offloaded in one click, and taken back", async ({ explorer }) => {
  await explorer.open();
  await expect(explorer.region("Kernels")).toContainText("__kernel");
  await expect(explorer.button("Offload parallel loops")).toHaveCount(0);

  await explorer.paste(INVERT.replace(/gpu_tile.*/, "parallel(y);"));
  await explorer.button("Offload parallel loops").click();
  await expect(explorer.region("Kernels")).toContainText("__kernel");
  await explorer.expectPassOnWebGpu();

  await explorer.button("Use the schedule as written").click();
  await expect(explorer.region("Kernels")).not.toContainText("__kernel");
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toContainText("host only, no kernel");

  await explorer.button("Propose a GPU schedule").click();
  await explorer.button("Apply").click();
  await expect(explorer.region("Kernels")).toContainText("compute_inverted");
  await expect(explorer.button("Propose a GPU schedule")).toHaveCount(0);
});
