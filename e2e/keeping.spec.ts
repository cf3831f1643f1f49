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

test("frozen saved work opens", async ({ explorer }) => {
  await explorer.page.addInitScript((items) => Object.assign(localStorage, items), FROZEN.storage);
  await explorer.open();
  await expect(explorer.region("Pipeline")).toContainText("Saved by version 1");
  await explorer.expectPassOnWebGpu();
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
  await explorer.button("Examples").click();
  await explorer.button("Histogram").click();
  await expect(source).toContainText("atomic");
  expect(page.url()).toBe(explorer.url);

  await explorer.button("Examples").click();
  await explorer.button("My inverter").click();
  await expect(source).toContainText("My inverter");
});

test("two tabs keep their own work", async ({ explorer, context }) => {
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
  await explorer.page.close();
  await other.button("Examples").click();
  await expect(other.button("First")).toBeVisible();
  await expect(other.button("Second")).toBeVisible();
});

test("full storage is reported, and the page goes on", async ({ explorer }) => {
  await explorer.page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await explorer.open();
  await explorer.paste(INVERT);
  await expect(explorer.page.getByRole("alert", { name: "Notice" })).toContainText("storage");
  await expect(explorer.region("Kernels")).toContainText("inverted");
});
