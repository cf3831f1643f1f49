// The tests drive the built product, so run `npm run build` first. Each starts its own server.

import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./scripts/tools.js";

export default defineConfig({
  testDir: "e2e",
  // More would starve each other, as WebGPU on the CPU takes every core.
  workers: 2,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    launchOptions: chromiumLaunchOptions(),
    viewport: { width: 1366, height: 768 },
    // With no GPU, drawing a spinner takes time from the work that it waits for.
    reducedMotion: "reduce",
    // Only the test of offline use lets the page store the whole site.
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
  },
});
