// axe over everything that the page can show, light and dark, and the page with no pointer.

import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { formatRgb } from "culori";
import { LIGHT } from "../src/app/editor/themes.ts";
import { type Explorer, linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

/** Goes on after a violation, so that one run lists them all. */
async function expectAccessible(page: Page, what: string, within = "body") {
  await expect(page.locator(".spin, [aria-busy=true]")).toHaveCount(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // The themes differ in their colours alone.
    const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const { violations } = await new AxeBuilder({ page })
      .include(within)
      .options({ resultTypes: ["violations"], runOnly })
      .setLegacyMode()
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect.soft(serious, `${what}, ${colorScheme}`).toEqual([]);
  }
}

function panelTabs({ page }: Explorer): Locator {
  return page.getByRole("tablist", { name: "Panels" }).getByRole("tab");
}

test("axe finds no serious violation", async ({ explorer }) => {
  const { page } = explorer;
  test.slow();
  await explorer.switchOffWebGpu();
  await explorer.open();
  await explorer.expectVerdict("exact");
  await expectAccessible(page, "the first screen");

  for (const tab of await panelTabs(explorer).all()) {
    await tab.click();
    await expect(page.getByRole("tabpanel")).toBeVisible();
    await expectAccessible(page, await tab.innerText(), ".dock");
  }

  await page.getByRole("tab", { name: "Compare" }).click();
  await explorer.button("Pin this result").click();
  await explorer.open(linkTo({ language: "cpp", source: INVERT, hybrid: true }));
  await explorer.expectVerdict("exact");
  const removedWord = page.locator(".dock .char-delete", { hasText: "blur3x3" });
  const commentColour = formatRgb(LIGHT.rules.find(({ token }) => token === "comment").foreground);
  await page.emulateMedia({ colorScheme: "light" });
  await expect(removedWord, "removed code keeps its colours").toHaveCSS("color", commentColour);
  await expectAccessible(page, "a comparison", ".dock");

  await page.getByRole("tab", { name: "Tune" }).click();
  await explorer.button("Automatic schedule").click();
  await expect(explorer.button("Apply")).toBeVisible();
  await expectAccessible(page, "a proposed schedule", ".dock");

  await explorer.button("Options").click();
  await expectAccessible(page, "the options", "header");
  await page.keyboard.press("Escape");

  await explorer.open("#lesson/barriers");
  await page.getByText("Solution", { exact: true }).click();
  await explorer.expectVerdict("wrong");
  await expectAccessible(page, "a lesson with a wrong kernel");

  await explorer.open(linkTo({ language: "cpp", source: INVERT, view: { panel: "Kernel card" } }));
  await explorer.expectVerdict("exact");
  await explorer.paste("Func broken = ;");
  await explorer.expectVerdict("error");
  await explorer.open("#v1/damaged");
  await expectAccessible(page, "an error and a notice");

  await explorer.button("Examples").click();
  await expectAccessible(page, "the gallery", "dialog");
});

/** Presses Tab until the focus is on the target, which fails if anything traps or skips it. */
async function tabTo(target: Locator, key = "Tab") {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) {
      return;
    }
    await target.page().keyboard.press(key);
  }
  throw new Error(`${key} does not reach ${target}`);
}

test("the keyboard alone opens an example and every panel, and solves a lesson", async ({
  explorer,
}) => {
  const { page } = explorer;
  const { keyboard } = page;
  const press = async (target: Locator, key?: string) => {
    await tabTo(target, key);
    await keyboard.press("Enter");
  };
  await explorer.switchOffWebGpu();
  await explorer.open();

  await press(explorer.button("Examples"));
  await press(explorer.button("Transpose"));
  await expect(explorer.status).toContainText("flipped");
  await expect(explorer.button("Examples")).toBeFocused();

  const source = page.getByRole("textbox", { name: "Halide source" });
  const tabs = await panelTabs(explorer).all();
  await tabTo(tabs[0]);
  for (const tab of tabs) {
    await expect(tab).toBeFocused();
    await keyboard.press("Enter");
    await expect(page.getByRole("tabpanel", { name: await tab.innerText() })).toBeVisible();
    await keyboard.press("ArrowRight");
  }

  await explorer.open("#lesson/first-kernel");
  await expect(page.getByRole("heading", { name: "Not yet" })).toBeVisible();
  await tabTo(source, "Shift+Tab");
  await keyboard.press("ControlOrMeta+End");
  await keyboard.press("Tab");
  await expect(source, "Tab indents once the editor is in use").toBeFocused();
  await keyboard.insertText("negative.gpu_tile(x, y, xi, yi, 8, 8);");
  await keyboard.press("Escape");
  await press(explorer.button("Go on"));
  await expect(page.getByRole("heading", { name: "Blocks and threads" })).toBeVisible();
  await press(page.getByText("Hint", { exact: true }));
  await expect(page.getByText("makes two loops")).toBeVisible();
});
