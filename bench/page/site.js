// The built site under `offload serve`, a browser, and box_blur open in it to be edited.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { deflateRawSync } from "node:zlib";
import puppeteer from "puppeteer-core";
import { chromiumLaunchOptions } from "../../scripts/tools.js";

const ROOT = join(import.meta.dirname, "../..");
const OFFLOAD = resolve(ROOT, process.env.OFFLOAD_DIST ?? "dist", "cli/offload.js");

export const BOX_BLUR = readFileSync(join(ROOT, "bench/pipelines/box_blur.cpp"), "utf8");
export const PASSED = "[data-verdict=exact][data-device=webgpu]";

/** Puppeteer drives, as it can reach the heaps of workers. */
export async function withSite(use) {
  const server = spawn(OFFLOAD, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(server.stdout), "line");
  const { executablePath, args } = chromiumLaunchOptions();
  let browser;
  try {
    browser = await puppeteer.launch({
      executablePath,
      // As Playwright starts it for the tests.
      args: [...args, "--no-sandbox"],
      defaultViewport: { width: 1366, height: 768 },
    });
    return await use({ browser, url: /http:\S+/.exec(line)[0] });
  } finally {
    await browser?.close();
    server.kill();
  }
}

/** Resolves once the page has nothing left to load, not even for offline use. */
export async function openBoxBlur(page, url, view) {
  const json = JSON.stringify({ language: "cpp", source: BOX_BLUR, view });
  await page.goto(`${url}#v1/${deflateRawSync(json).toString("base64url")}`);
  await page.waitForSelector(PASSED);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

export async function pressWith(page, modifier, key) {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

/** Puts the cursor just after the first `text` of box_blur, which must be unchanged up to there. */
export async function moveAfter(page, text) {
  await page.click("[aria-label=Pipeline] .view-lines");
  await pressWith(page, "Control", "f");
  await page.keyboard.sendCharacter(text);
  await page.waitForSelector(".currentFindMatch");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
}

/**
 * Runs in the page, from before an edit. Gives the time at which the frame has been drawn in which
 * the Kernels pane shows the number.
 */
export function kernelsShow(number) {
  const pane = document.querySelector("[aria-label=Kernels] .view-lines");
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (pane.textContent.match(/\d+/g)?.includes(String(number))) {
        observer.disconnect();
        // Monaco changes its lines in an animation frame, so the next task follows the drawing.
        setTimeout(() => resolve(performance.now()));
      }
    });
    observer.observe(pane, { childList: true, subtree: true });
  });
}
