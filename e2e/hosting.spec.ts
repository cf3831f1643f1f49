// The built site on a plain static host, under a sub-path: online, offline and in a frame.

import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import sirv from "sirv";
import { DIST, scratchFolder } from "../src/driver/testing/commands.ts";
import { test as base } from "./explorer.ts";

interface Host {
  readonly url: string;
  /** Holds the site. Files may be changed while it is served. */
  readonly folder: string;
  isReachable: boolean;
}

const test = base.extend<{ host: Host }>({
  host: async ({ context: _ }, use) => {
    const { path, remove } = scratchFolder();
    const folder = join(path, "course/tools");
    cpSync(join(DIST, "site"), folder, { recursive: true });
    const files = sirv(path, { dev: true });
    const server = createServer((request, response) =>
      host.isReachable ? files(request, response) : request.destroy(),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/course/tools/`;
    const host = { url, folder, isReachable: true };
    await use(host);
    server.close();
    remove();
  },
  site: ({ host }, use) => use(host.url),
});

test("it works, and fetches Python and the zip writer only on demand", async ({ explorer }) => {
  const requested: string[] = [];
  explorer.page.context().on("request", (request) => requested.push(request.url()));
  await explorer.open();
  await explorer.expectPassOnWebGpu();
  expect(requested.filter((url) => /python.*wasm|download/.test(url))).toEqual([]);

  await explorer.withDownload(async () => undefined);
  expect(requested.filter((url) => /download/.test(url))).toHaveLength(1);
});

test("its policy allows only its own scripts, and no eval", async ({ explorer }) => {
  await explorer.open();
  await expect(explorer.page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute(
    "content",
    /^default-src 'none'; script-src 'self';/,
  );
});

test("without WebGPU, the simulator gives the verdict", async ({ explorer }) => {
  await explorer.switchOffWebGpu();
  await explorer.open();
  await expect(explorer.region("Kernels")).toContainText("__kernel");
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
  await expect(explorer.status).toContainText("no WebGPU");
});

test("frames in a course page keep their own work, and lead to the full page", async ({
  explorer,
  host,
}) => {
  const { page } = explorer;
  await explorer.switchOffWebGpu();
  await explorer.open("#example/transpose");
  await explorer.button("Embed in a course page").click();
  await expect(page.getByRole("alert", { name: "Notice" })).toContainText("HTML copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const lessonFrame = '<iframe src="./?embed#lesson/copies" width="1200" height="700"></iframe>';
  const head = '<link rel="icon" href="icon.svg">';
  writeFileSync(join(host.folder, "week1.html"), head + copied + lessonFrame);

  await page.goto(`${host.url}week1.html`);
  const [first, second] = [0, 1].map((index) => page.locator("iframe").nth(index).contentFrame());
  const source = first.getByRole("region", { name: "Pipeline" });
  await expect(first.getByRole("status")).toHaveAttribute("data-verdict", "exact");
  await expect(first.getByRole("button", { name: "Examples" })).toHaveCount(0);
  await source.locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("/* Tried */");

  await page.reload();
  await expect(source).toContainText("Tried");
  await expect(second.getByRole("heading", { name: "What copies cost" })).toBeVisible();
  await expect(second.getByRole("region", { name: "Pipeline" })).toContainText("squared");

  const opening = page.context().waitForEvent("page");
  await first.getByRole("button", { name: "Open in a full page" }).click();
  const full = await opening;
  await expect(full.getByRole("region", { name: "Pipeline" })).toContainText("Tried");
  await expect(full.getByRole("button", { name: "Examples" })).toBeVisible();
  await full.close();

  await first.getByRole("button", { name: "Start over" }).click();
  await expect(source).not.toContainText("Tried");
});

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("it works offline after one visit, and offers a new version", async ({ explorer, host }) => {
    const { page } = explorer;
    await page.addInitScript(() => {
      const { register } = ServiceWorkerContainer.prototype;
      ServiceWorkerContainer.prototype.register = function (...args) {
        Object.assign(window, { hadVerdict: !!document.querySelector("[data-verdict=exact]") });
        return register.apply(this, args);
      };
    });
    await explorer.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    expect(await page.evaluate("hadVerdict"), "the first verdict comes first").toBe(true);

    host.isReachable = false;
    await page.reload();
    await explorer.open("#example/median");
    await expect(explorer.status).toContainText("median");
    await explorer.expectVerdict("exact");
    expect(await explorer.downloadKernels()).toContain("compute_median");
    await explorer.open("#lesson/copies");
    await expect(page.getByRole("table", { name: "Goals" })).toBeVisible();

    const change = (name: string, from: RegExp, to: string) => {
      const path = join(host.folder, name);
      writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
    };
    change("index.html", /<title>/, "<title>New ");
    change("sw.js", /"index.html",revision:"/, "$&new");
    host.isReachable = true;
    await page.reload();
    await expect(page).toHaveTitle("Offload Explorer");
    await explorer.button("Reload").click();
    await expect(page).toHaveTitle("New Offload Explorer");
    await expect(explorer.region("Pipeline")).toContainText("squared");
  });
});
