// The page in a stock Firefox. Playwright drives only its own build, so Puppeteer stands in.

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../scripts/tools.js";
import { startServer } from "../src/driver/testing/server.ts";

test("Firefox loads the page, validates both languages, and checks a lesson", async () => {
  const { url, stop } = await startServer();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: { width: 1366, height: 768 },
  });
  try {
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    const expectText = (label: string, text: RegExp) =>
      expect
        .poll(() => page.$$eval(`[aria-label="${label}"]`, (all) => all[0]?.textContent ?? ""))
        .toMatch(text);

    await page.goto(url);
    await expectText("Kernels", /__kernel/);
    await expectText("Validation", /^Exact.*blur/);

    await page.locator("button::-p-text(Examples)").click();
    await page.locator("strong::-p-text(Median filter)").click();
    await expectText("Validation", /^Exact.*median/);

    await page.locator("button::-p-text(Lessons)").click();
    await page.locator("span::-p-text(Barriers)").click();
    await expectText("Validation", /^Wrong.*Data race/);
    await expectText("Lessons", /Not yet.*Resultcorrectwrong/);
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
    stop();
  }
});
