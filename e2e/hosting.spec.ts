// The built site on a plain static host, under a sub-path.

import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import sirv from "sirv";
import { DIST, scratchFolder } from "../src/driver/testing/commands.ts";
import { test } from "./explorer.ts";

test.use({
  site: async ({ context: _ }, use) => {
    const { path, remove } = scratchFolder();
    cpSync(join(DIST, "site"), join(path, "course/tools"), { recursive: true });
    const server = createServer(sirv(path)).listen(0, "127.0.0.1");
    await once(server, "listening");
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/course/tools/`);
    server.close();
    remove();
  },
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
