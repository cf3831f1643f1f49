// The Tune panel: the automatic schedule as a change that can be undone, and the search.

import { expect } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

test("the automatic schedule mends one that is refused, and can be undone", async ({
  explorer,
  page,
}) => {
  await explorer.switchOffWebGpu();
  const source = INVERT.replace("gpu_tile(x, y, xi, yi, 8, 4)", "gpu_threads(x, y)");
  await explorer.open(linkTo({ language: "cpp", source }));
  await explorer.expectVerdict("error");
  await page.getByRole("tab", { name: "Tune", exact: true }).click();
  const panel = page.getByRole("tabpanel", { name: "Tune" });
  const pipeline = explorer.region("Pipeline");

  await explorer.button("Search on WebGPU").click();
  await expect(panel).toContainText("This browser has no WebGPU.");

  await explorer.button("Automatic schedule").click();
  await expect(panel).toContainText("GuardWithIf");
  await expect(pipeline).not.toContainText("GuardWithIf");

  await panel.getByRole("button", { name: "Apply" }).click();
  await expect(pipeline).toContainText("GuardWithIf");
  await explorer.expectVerdict("exact");
  await panel.getByRole("button", { name: "Undo" }).click();
  await expect(pipeline).toContainText("gpu_threads(x, y)");

  // The editor's own history holds the change too.
  await panel.getByRole("button", { name: "Apply" }).click();
  await pipeline.locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+Z");
  await expect(pipeline).not.toContainText("GuardWithIf");

  await page.keyboard.insertText(" ");
  await expect(panel).toContainText("The source has changed since.");
  await expect(panel.getByRole("button", { name: "Apply" })).toHaveCount(0);
});

test("a search plots each schedule, stops on request, and offers the best", async ({
  explorer,
  page,
}) => {
  const source = INVERT.replace(/^inverted\.gpu_tile.*\n/m, "");
  await explorer.open(linkTo({ language: "cpp", source }));
  await page.getByRole("tab", { name: "Tune", exact: true }).click();
  const panel = page.getByRole("tabpanel", { name: "Tune" });
  await panel.getByLabel("Size to time").selectOption("256");
  await explorer.button("Search on WebGPU").click();

  await expect(panel.locator(".search-plot circle").nth(1)).toBeVisible();
  await panel.getByRole("button", { name: "Stop" }).click();
  await expect(explorer.button("Search on WebGPU")).toBeVisible();
  await expect(panel).toContainText("photo 256×256");
  await expect(panel).not.toContainText("rejected");
  const tried = await panel.getByRole("row").count();

  await panel.getByRole("button", { name: "Apply" }).click();
  await expect(explorer.region("Kernels")).toContainText("compute_inverted");
  await explorer.expectPassOnWebGpu();
  await expect(panel.getByRole("row")).toHaveCount(tried);
});
