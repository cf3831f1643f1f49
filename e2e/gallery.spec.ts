// The gallery of examples.

import { expect } from "@playwright/test";
import { test } from "./explorer.ts";

test("every example opens from the gallery, and validates on WebGPU", async ({ explorer }) => {
  const { page } = explorer;
  const cards = page.getByRole("list", { name: "Examples" }).getByRole("button");
  const offload = explorer.button("Offload parallel loops");
  const source = explorer.region("Pipeline").locator(".view-lines");
  test.slow();
  await explorer.open("#example/mandelbrot");
  await expect(explorer.region("Pipeline")).toContainText("Mandelbrot");

  await explorer.button("Examples").click();
  await expect(cards.filter({ hasText: "Python" }).nth(3)).toBeVisible();
  await expect(cards.filter({ hasText: "C++" }).nth(3)).toBeVisible();
  const all = await cards.all();
  expect(all.length).toBeGreaterThanOrEqual(12);
  await page.keyboard.press("Escape");

  for (const card of all) {
    await explorer.button("Examples").click();
    const before = await source.innerText();
    await card.click();
    await expect(source).not.toHaveText(before, { useInnerText: true });
    await explorer.expectVerdict(/^(exact|within-rounding)$/);
    if (await offload.isVisible()) {
      await offload.click();
    }
    await explorer.expectPassOnWebGpu(/^(exact|within-rounding)$/);
    await expect(page.getByRole("list", { name: "Problems" })).toHaveCount(0);
  }
});
