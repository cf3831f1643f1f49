// A permalink brings back what the user has set in the panes and in every panel.

import { expect, type Locator } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";

const SOURCE = `ImageParam photo(UInt(8), 3, "photo");
Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");
Func out("out");
out(x, y, c) = photo(x, y, c) / 2 + photo(x + 1, y, c) / 2;
out.gpu_tile(x, y, xi, yi, 8, 4).gpu_blocks(c);
`;

test("a link restores sizes, scrolling, zooms, picks, steps, the pin and Tune's result", async ({
  explorer,
  page,
}) => {
  const panel = page.getByRole("tabpanel");
  const openPanel = (name: string) => page.getByRole("tab", { name, exact: true }).click();
  const field = (name: string) => panel.getByRole("spinbutton", { name, exact: true });
  const zoomOf = (picture: Locator) => picture.locator(".marks").getAttribute("transform");
  const picture = panel.getByRole("button", { name: "out image" });
  const size = () => explorer.region("Kernels").boundingBox();
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo({ language: "cpp", source: SOURCE, extents: { out: [24, 12, 3] } }));

  await openPanel("Compare");
  await explorer.button("Pin this result").click();
  await openPanel("Tune");
  await panel.getByLabel("Size to time").selectOption("256");
  await explorer.button("Automatic schedule").click();
  await expect(panel).toContainText("GuardWithIf");
  await openPanel("Passes");
  await panel.getByRole("option", { name: /^threads/ }).click();
  await openPanel("Who computes what");
  await field("x").fill("17");
  await panel.getByRole("slider", { name: "Step" }).fill("2");
  await openPanel("Data");
  await panel.getByLabel("Show").selectOption("out");
  await panel.getByLabel("Colour").uncheck();
  await field("c").fill("2");
  await field("y").fill("3");
  await picture.press("+");
  const firstLine = explorer.region("Kernels").locator(".view-line", { hasText: "launches" });
  await explorer.region("Kernels").locator(".monaco-editor").click();
  await page.keyboard.press("ControlOrMeta+End");
  await expect(firstLine).toHaveCount(0);
  const usual = await size();
  await page.getByRole("separator", { name: "Resize Kernels, height" }).press("ArrowUp");
  await page.getByRole("separator", { name: /width/ }).press("ArrowLeft");
  await expect.poll(async () => (await size())?.width).not.toBe(usual?.width);
  await explorer.button("Share").click();
  const [link, resized, zoom] = [new URL(page.url()).hash, await size(), await zoomOf(picture)];

  // With nothing left over from this tab.
  await page.goto("about:blank");
  await page.addInitScript(() => sessionStorage.clear());
  await explorer.open(link);
  await expect(panel.getByLabel("Show")).toHaveValue("out");
  await expect(panel.getByLabel("Colour")).not.toBeChecked();
  await expect(field("c")).toHaveValue("2");
  await expect(field("y")).toHaveValue("3");
  await explorer.expectVerdict("exact");
  await expect.poll(size).toEqual(resized);
  await expect(explorer.region("Kernels")).toContainText("out[");
  await expect(firstLine).toHaveCount(0);
  await expect.poll(() => zoomOf(picture)).toBe(zoom);
  await openPanel("Who computes what");
  await expect(field("x")).toHaveValue("17");
  await expect(panel).toContainText("Step 2 of 3");
  await openPanel("Passes");
  await expect(panel.getByRole("option", { selected: true })).toContainText("threads");
  await openPanel("Compare");
  await expect(explorer.button("Go back to pinned")).toBeVisible();
  await openPanel("Tune");
  await expect(panel.getByLabel("Size to time")).toHaveValue("256");
  await panel.getByRole("button", { name: "Apply" }).click();
  await expect(explorer.region("Pipeline")).toContainText("GuardWithIf");

  await test.step("a link with no sizes has the usual ones, with nine lines in each pane", async () => {
    await explorer.open(linkTo({ language: "cpp", source: SOURCE, view: { panel: "Tune" } }));
    await expect.poll(size).toEqual(usual);
    for (const name of ["Pipeline", "Loop nest", "Host code", "Kernels"] as const) {
      const text = explorer.region(name).locator(".monaco-editor");
      await expect.poll(async () => (await text.boundingBox())?.height).toBeGreaterThan(9 * 17);
    }
  });
});
