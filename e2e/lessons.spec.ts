// The course, from the first lesson to the last, and a lesson of a teacher's own.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "../src/driver/testing/commands.ts";
import { type Explorer, test } from "./explorer.ts";

const COUNT = readdirSync(join(ROOT, "src/lessons")).length;
const MANUAL = readFileSync(join(ROOT, "docs/lessons.md"), "utf8");
const OWN_LESSON = /```yaml\n(.*?)```/s.exec(MANUAL)?.[1] ?? "";

function panelOf({ page }: Explorer) {
  return page.getByRole("tabpanel", { name: "Lessons" });
}

async function expectStanding(explorer: Explorer, name: "Passed" | "Not yet") {
  await expect(panelOf(explorer).getByRole("heading", { name, exact: true })).toBeVisible();
}

async function failThenSolve(explorer: Explorer) {
  const panel = panelOf(explorer);
  await expectStanding(explorer, "Not yet");
  await expect(panel.getByRole("img", { name: "Not met" }).first()).toBeVisible();
  await panel.getByText("Solution", { exact: true }).click();
  // A link to a panel is a button, unless there is no such panel.
  await expect(panel.locator("a[href^='#']")).toHaveCount(0);
  await explorer.button("Load the solution").click();
  await expectStanding(explorer, "Passed");
  await explorer.expectVerdict("exact");
}

test("each lesson starts unsolved, its solution passes, and progress is kept", async ({
  explorer,
}) => {
  const { page } = explorer;
  const panel = panelOf(explorer);
  test.slow();
  await explorer.switchOffWebGpu();
  await explorer.open("#lesson/first-kernel");

  await test.step("an attempt of one's own", async () => {
    await expectStanding(explorer, "Not yet");
    await panel.getByText("Hint", { exact: true }).click();
    await expect(panel.getByText("into tiles of 16×16")).toBeVisible();
    await explorer.region("Pipeline").locator(".view-lines").click();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText("negative.gpu_tile(x, y, xi, yi, 32, 2);");
    await expectStanding(explorer, "Passed");
    await expect(panel.getByRole("row", { name: "Kernel launches" })).toContainText("11");

    await page.keyboard.insertText(" negative(x, y) += 1;");
    await expect(panel).toContainText("negative is no longer as the lesson defines it");
    await expectStanding(explorer, "Not yet");

    await explorer.button("All lessons").click();
    await expect(panel).toContainText(`1 of ${COUNT} passed`);
    await explorer.button("The first kernel").click();
    await expect(explorer.region("Pipeline")).toContainText("32, 2");
    await explorer.button("Previous lesson").click();
  });

  for (let number = 1; number <= COUNT; number++) {
    await expect(panel.getByText(`${number} of ${COUNT}`, { exact: true })).toBeVisible();
    await expect(explorer.region("Pipeline"), "is in sight").toContainText(/The\sschedule/);
    await failThenSolve(explorer);
    await explorer.button(number < COUNT ? "Go on" : "All lessons").click();
  }

  await test.step("a teacher's file, and a link that carries it", async () => {
    const choose = async (text: string) => {
      const chooser = page.waitForEvent("filechooser");
      await explorer.button("Open a lesson file").click();
      const file = { name: "mine.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) };
      await (await chooser).setFiles(file);
    };
    await choose(OWN_LESSON.replace(", atLeast: 1", ""));
    await expect(page.getByRole("alert", { name: "Notice" })).toContainText(
      "mine.yaml:24: goals.0 needs atLeast or atMost.",
    );
    await choose(OWN_LESSON.replace("**no loop**", "<img src=x onerror=alert(1)> ![a](x)"));
    await expect(panel).toContainText("<img src=x onerror=alert(1)>");
    await expect(panel.locator("img")).toHaveCount(0);
    await explorer.button("Share").click();
    const link = page.url();
    await explorer.open("#example/blur");
    await expect(explorer.region("Loop nest")).toBeVisible();
    await page.goto(link);
    await failThenSolve(explorer);
  });

  await page.reload();
  await explorer.button("All lessons").click();
  await expect(panel).toContainText(`${COUNT} of ${COUNT} passed`);
  await expect(panel.getByRole("img", { name: "passed" })).toHaveCount(COUNT);
});
