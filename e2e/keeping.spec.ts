// Links and saved work.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { Explorer, linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

/** What version 1 wrote. It never changes: every later version must read it. */
const FROZEN = JSON.parse(readFileSync(new URL("frozen-v1.json", import.meta.url), "utf8"));

test("a frozen link opens, with its func, GeneratorParams, params and extents", async ({
  explorer,
}) => {
  await explorer.open(FROZEN.generatorLink);
  await expect(explorer.region("Kernels")).toContainText("reqd_work_group_size(4, 4, 1)");
  await explorer.expectPassOnWebGpu();
  await expect(explorer.status).toContainText("scaled 21×10");
  await expect(explorer.status).toContainText("gain = 5");

  await explorer.button("Remove GeneratorParam tile").click();
  await expect(explorer.region("Kernels")).toContainText("reqd_work_group_size(8, 8, 1)");
});

test("a frozen link with an edited kernel still fits the host's launch", async ({ explorer }) => {
  await explorer.open(FROZEN.editedKernelLink);
  await expect(explorer.region("Kernels")).toContainText("written by hand");
  await explorer.expectPassOnWebGpu();
});

test("frozen saved work, progress and tabs open, and no draft is dropped", async ({ explorer }) => {
  const { page } = explorer;
  const [key, draft] = Object.entries(FROZEN.storage)[0];
  const older = Array.from({ length: 30 }, (_, index) => [`${key}${index}`, draft]);
  const items = { ...FROZEN.storage, ...Object.fromEntries(older), [`${key}-torn`]: '{"savedAt' };
  await page.addInitScript((items) => Object.assign(localStorage, items), items);
  await explorer.open();
  await expect(explorer.region("Pipeline")).toContainText("Saved by version 1");
  await explorer.expectPassOnWebGpu();

  await page.addInitScript((items) => Object.assign(sessionStorage, items), FROZEN.session);
  await page.reload();
  await expect(explorer.region("Pipeline")).toContainText("A tab of version 1");
  await page.getByRole("tab", { name: "Lessons" }).click();
  await expect(explorer.button("What copies cost passed")).toBeVisible();

  // The tab's own draft is not in storage, as if another tab had edited it since.
  await explorer.button("The first kernel").click();
  await explorer.button("Examples").click();
  await expect(explorer.button("A tab of version 1")).toBeVisible();
  await expect(explorer.button("Saved by version 1")).toHaveCount(31);

  page.once("dialog", (dialog) => dialog.accept());
  await explorer.button("Delete this draft").last().click();
  await expect(explorer.button("Saved by version 1")).toHaveCount(30);
});

test("a link and a reload restore the work and how it is arranged", async ({ explorer }) => {
  const { page } = explorer;
  const compare = page.getByRole("tabpanel", { name: "Compare" });
  const expectArranged = async () => {
    await expect(explorer.status).toContainText("gain = 5");
    await expect(explorer.region("Kernels")).toContainText("struct Arguments");
    await expect(compare.getByRole("button", { name: "Source", pressed: true })).toBeVisible();
    await expect(compare.getByRole("row", { name: /Global stores/ })).toHaveText(/\d.*\d/);
    await expect(explorer.region("Loop nest")).toHaveCount(0);
  };
  await explorer.switchOffWebGpu();
  await explorer.open(FROZEN.generatorLink);
  await page.getByRole("tab", { name: "WGSL" }).click();
  await page.getByRole("tab", { name: "Compare" }).click();
  await explorer.button("Pin this result").click();
  await compare.getByRole("button", { name: "Source" }).click();
  await explorer.region("Loop nest").getByRole("button", { name: "Hide" }).click();
  await explorer.button("Share").click();
  const link = page.url();

  await explorer.open(linkTo({ language: "cpp", source: INVERT, view: {} }));
  await expect(explorer.region("Loop nest")).toContainText("inverted");
  await expect(page.getByRole("tabpanel")).toHaveCount(0);
  await page.goto(link);
  await expectArranged();

  await explorer.region("Pipeline").locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.insertText("// Edited, so the address holds no link.");
  await page.reload();
  await expectArranged();
});

test("work survives a reload, a damaged link, a good link and an example", async ({ explorer }) => {
  const { page } = explorer;
  const source = explorer.region("Pipeline");
  await explorer.open();
  await explorer.paste(`// My inverter\n${INVERT}`);
  await expect(source).toContainText("My inverter");
  await page.reload();
  await expect(source).toContainText("My inverter");

  await explorer.open(FROZEN.generatorLink.slice(0, 100));
  await expect(page.getByRole("alert", { name: "Notice" })).toContainText("damaged");
  await expect(source).toContainText("My inverter");

  await explorer.open(linkTo({ language: "cpp", source: `// Theirs\n${INVERT}` }));
  await expect(source).toContainText("Theirs");
  await expect(page.getByRole("alert", { name: "Notice" })).toHaveCount(0);
  await explorer.button("Examples").click();
  await explorer.button("Histogram").click();
  await expect(source).toContainText("atomic");
  expect(page.url()).toBe(explorer.url);

  await explorer.button("Examples").click();
  await explorer.button("My inverter").click();
  await expect(source).toContainText("My inverter");
});

test("two tabs keep their own work, and each other's progress", async ({ explorer, context }) => {
  await explorer.switchOffWebGpu();
  await explorer.open();
  await explorer.paste(`// First\n${INVERT}`);
  await expect(explorer.region("Pipeline")).toContainText("First");
  const other = new Explorer(await context.newPage(), explorer.url);
  await other.open();
  await expect(other.region("Pipeline")).toContainText("First");
  await other.paste(`// Second\n${INVERT}`);
  await expect(other.region("Pipeline")).toContainText("Second");
  await explorer.page.reload();
  await expect(explorer.region("Pipeline")).toContainText("First");

  await test.step("one writes over the very draft that the other shows", async () => {
    await other.button("Examples").click();
    await other.button("First").click();
    await other.paste(`// Third\n${INVERT}`);
    await expect(other.region("Pipeline")).toContainText("Third");
    await explorer.button("Examples").click();
    for (const title of ["First", "Second", "Third"]) {
      await expect(explorer.button(title)).toHaveCount(1);
    }
    await explorer.page.keyboard.press("Escape");
  });

  await explorer.open("#lesson/first-kernel");
  await other.open("#lesson/copies");
  for (const tab of [explorer, other]) {
    await tab.page.getByText("Solution", { exact: true }).click();
    await tab.button("Load the solution").click();
    await expect(tab.page.getByRole("heading", { name: "Passed" })).toBeVisible();
  }
  await other.page.close();
  await explorer.button("All lessons").click();
  await expect(explorer.page.getByRole("img", { name: "passed" })).toHaveCount(2);
});

const BROKEN_STORAGE = {
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  disabled: () => {
    const get = () => {
      throw new DOMException("disabled", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  },
};

for (const [state, breakStorage] of Object.entries(BROKEN_STORAGE)) {
  test(`${state} storage is reported, and work outlasts a lesson`, async ({ explorer }) => {
    const { page } = explorer;
    await page.addInitScript(breakStorage);
    await explorer.switchOffWebGpu();
    await explorer.open();
    await explorer.paste(`// Unsaved\n${INVERT}`);
    await expect(page.getByRole("alert", { name: "Notice" })).toContainText("storage");
    await expect(explorer.region("Kernels")).toContainText("inverted");

    await explorer.open("#lesson/copies");
    await expect(explorer.region("Pipeline")).toContainText("squared");
    await explorer.button("Examples").click();
    await explorer.button("Unsaved Not saved").click();
    await expect(explorer.region("Kernels")).toContainText("inverted");

    const leaving = page.evaluate(() => location.reload());
    const warning = await page.waitForEvent("dialog");
    expect(warning.type()).toBe("beforeunload");
    await warning.dismiss();
    await leaving;
    await expect(explorer.region("Kernels")).toContainText("inverted");
  });
}
