// Remakes docs/screenshot.png from the built site: the first example, with a directive lit and its verdict.

import { chromium } from "@playwright/test";
import { preview } from "vite";
import { chromiumLaunchOptions } from "./tools.js";

const server = await preview({ preview: { host: "127.0.0.1" } });
const browser = await chromium.launch(chromiumLaunchOptions());
try {
  const page = await browser.newPage({
    viewport: { width: 1920, height: 900 },
  });
  await page.goto(server.resolvedUrls.local[0]);
  await page.locator("[data-verdict=exact][data-device=webgpu]").waitFor();
  await page.getByText("compute_at").hover();
  await page.getByText("inside that loop").waitFor();
  await page.screenshot({ path: "docs/screenshot.png" });
} finally {
  await browser.close();
  await server.close();
}
