// The built site on a plain static host, under a sub-path: online, offline and in a frame.

import { once } from "node:events";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, type Route } from "@playwright/test";
import sirv from "sirv";
import { DIST, scratchFolder } from "../src/driver/testing/commands.ts";
import { test as base } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

interface Host {
  readonly url: string;
  /** Holds the site. Files may be changed while it is served. */
  readonly folder: string;
  /** The path of every request so far. */
  readonly asked: string[];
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
    server.on("request", ({ url }) => host.asked.push(`${url}`));
    await once(server, "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/course/tools/`;
    const host: Host = { url, folder, asked: [], isReachable: true };
    await use(host);
    server.close();
    remove();
  },
  site: ({ host }, use) => use(host.url),
});

test("the first output needs under 1.5 MB, and the rest comes on demand", async ({
  explorer,
  host,
}) => {
  const { page } = explorer;
  const requested = new Set<string>();
  page.context().on("request", (request) => requested.add(request.url().replace(host.url, "")));
  const assets = () => [...requested].filter((name) => name.startsWith("assets/"));
  const compressedSize = (name: string) =>
    statSync(join(host.folder, name.endsWith(".woff2") ? name : `${name}.gz`)).size;
  const editorsAsked = new Promise<Route>((resolve) => page.route(/editors-.*\.js$/, resolve));

  await page.goto(host.url);
  await expect(explorer.region("Kernels")).toContainText("__kernel");
  await explorer.expectPassOnWebGpu();
  const needed = assets().filter((name) => !name.includes("editors-"));
  expect(needed.map(compressedSize).reduce((a, b) => a + b)).toBeLessThan(1_500_000);

  await (await editorsAsked).continue();
  await explorer.paste(INVERT);
  await expect(explorer.region("Kernels")).toContainText("inverted");
  expect(assets().filter((name) => /python.*wasm|download|Panel/.test(name))).toEqual([]);
  await explorer.withDownload(async () => undefined);
  expect(assets().filter((name) => /download/.test(name))).toHaveLength(1);
});

/** Runs in the page or a worker. Tries each thing, and lists the directives that refused. */
async function breach([elsewhere, count]: readonly [string, number]) {
  const refusals: string[] = [];
  const allRefused = new Promise((resolve) => {
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      const what = blockedURI.replace(/^(\w+):.*/, "$1");
      if (refusals.push(`${effectiveDirective} ${what}`) === count) {
        resolve(refusals.sort());
      }
    });
  });
  const attempts: (() => unknown)[] = [
    () => fetch(elsewhere),
    () => import(elsewhere),
    () => import("data:text/javascript,self.isBreached=true"),
  ];
  if (self.document) {
    const append = (tag: string, fields: object) =>
      document.body.append(Object.assign(document.createElement(tag), fields));
    attempts.push(
      // The debugger's own calls may evaluate text, so the page's timer does it.
      () => setTimeout(setTimeout, 0, "self.isBreached = true"),
      () => append("script", { text: "self.isBreached = true" }),
      () => append("p", { innerHTML: `<img src="${elsewhere}" onerror="isBreached = true">` }),
    );
  }
  await Promise.allSettled(attempts.map(async (attempt) => attempt()));
  return [await allRefused, "isBreached" in self];
}

test("with no headers, policies bind the page and its workers", async ({ explorer, host }) => {
  await explorer.switchOffWebGpu();
  await explorer.open();
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
  await expect(explorer.status).toContainText("no WebGPU");
  expect(explorer.faults).toEqual([]);

  // The same server, but another origin.
  const elsewhere = `${host.url.replace("127.0.0.1", "localhost")}elsewhere.js`;
  const inWorkers = ["connect-src http", "script-src-elem data", "script-src-elem http"];
  const inPage = [
    ...inWorkers,
    ...["img-src http", "script-src eval", "script-src-attr inline", "script-src-elem inline"],
  ].sort();
  const pageBreach = await explorer.page.evaluate(breach, [elsewhere, inPage.length] as const);
  expect(pageBreach).toEqual([inPage, false]);
  for (const role of ["compile", "validate"] as const) {
    const worker = await explorer.worker(role);
    const workerBreach = await worker.evaluate(breach, [elsewhere, inWorkers.length] as const);
    expect(workerBreach).toEqual([inWorkers, false]);
    expect(await worker.evaluate("typeof Worker")).toBe("undefined");
  }
  expect(host.asked.filter((path) => path.includes("elsewhere"))).toEqual([]);
  await explorer.page.close();
  explorer.faults.length = 0;
});

test("frames in a course page keep their own work, and lead to the full page", async ({
  explorer,
  host,
}) => {
  const { page } = explorer;
  await explorer.switchOffWebGpu();
  await explorer.open("#lesson/copies");
  await explorer.region("Pipeline").locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("/* My attempt */");
  await expect(explorer.region("Pipeline")).toContainText("My attempt");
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
  const lessonSource = second.getByRole("region", { name: "Pipeline" });
  await expect(lessonSource).toContainText("squared");
  expect(await lessonSource.innerText()).not.toContain("attempt");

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
