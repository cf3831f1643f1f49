// A stranger's link, whose every name tries to be more than text.

import { expect, type Page } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";

const IMAGE = "<img src=x onerror=x>";
const MARKDOWN = "[a](#x) ![b](x) **c**";
const STAGES = [IMAGE, MARKDOWN, "a*/", "__proto__", "größe"];
const HEADER = `../${IMAGE}.h`;

const SOURCE = `#include "${HEADER}"
ImageParam photo(Int(32), 2, "<b>photo");
Param<int> gain("constructor");
Var x("<i>x"), y("</div>"), xi("xi"), yi("yi");
Func last = photo;
for (std::string name : {${STAGES.map((name) => `"${name}"`)}}) {
  Func stage(name);
  stage(x, y) = last(x, y) + gain;
  stage.compute_root().gpu_tile(x, y, xi, yi, 8, 4);
  last = stage;
}
printf("${IMAGE}\\n");
last.compile_jit();
`;

const WORKSPACE = {
  language: "cpp",
  source: `// ${IMAGE}\n${SOURCE}`,
  headers: [
    { name: HEADER, text: "int größe = 1;" },
    { name: "__proto__", text: "" },
  ],
  params: { constructor: 7 },
  extents: { größe: [16, 8] },
};

const SHOWN_IN_PANELS = {
  Data: STAGES,
  "Data flow": STAGES,
  "Kernel card": ["<b>photo"],
  "Who computes what": STAGES,
};

async function expectOnlyText(page: Page) {
  await expect(page.locator(".spin, [aria-busy=true]")).toHaveCount(0);
  const smuggled =
    "[onerror], [src=x], [src$='/x'], [href='#x'], [data-href='#x'], strong:text-is('c')";
  await expect(page.locator(smuggled)).toHaveCount(0);
}

test("hostile names stay text all over the page", async ({ explorer, page }) => {
  const source = explorer.region("Pipeline");
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo(WORKSPACE));
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toContainText("<b>photo 16×8, größe 16×8, constructor = 7");
  await expect(explorer.region("Loop nest")).toContainText(IMAGE);
  await expect(page.getByRole("log", { name: "Console" })).toHaveText(IMAGE);

  for (const [name, texts] of Object.entries(SHOWN_IN_PANELS)) {
    await page.getByRole("tab", { name, exact: true }).click();
    for (const text of texts) {
      await expect(page.getByRole("tabpanel", { name })).toContainText(text);
    }
    await expectOnlyText(page);
  }
  await page.getByRole("tab", { name: "Passes" }).click();
  await expect(page.getByRole("tabpanel").locator(".view-line").first()).toBeAttached();
  await expectOnlyText(page);
  await page.getByRole("tab", { name: "Compare" }).click();
  await explorer.button("Pin this result").click();
  await expectOnlyText(page);
  await page.getByRole("tab", { name: "Tune" }).click();
  await explorer.button("Automatic schedule").click();
  await expect(page.getByRole("tabpanel")).toContainText(/Apply|<img/);
  await expectOnlyText(page);
  await page.getByRole("tab", { name: "Tune" }).click();

  await test.step("saved files", async () => {
    const save = async (button: string) => {
      const saving = page.waitForEvent("download");
      await explorer.button(button).first().click();
      return (await saving).suggestedFilename();
    };
    await page.getByRole("tab", { name: HEADER }).click();
    await expect(source).toContainText("int größe");
    expect(await save("Save as a file")).toMatch(/^[^/<>]*img src=x onerror=x[^/<>]*$/);
    expect(await save("Download")).toBe("größe.zip");
    await page.getByRole("tab", { name: "pipeline.cpp" }).click();
  });

  await test.step("a message, its marker and its hover", async () => {
    const message = `${IMAGE} ${MARKDOWN}`;
    await explorer.paste(
      `// ${IMAGE}\nFunc __proto__("${message}"), größe;\nVar x;\ngröße(x) = __proto__(x);\n`,
    );
    await expect(source.getByRole("listitem").first()).toContainText(message);
    await source.locator(".squiggly-error").first().hover({ force: true });
    await expect(page.locator(".monaco-hover:visible")).toContainText(message);
    await expectOnlyText(page);
  });

  await test.step("completions, and the list of drafts", async () => {
    await page.keyboard.type("__pr");
    await expect(page.getByRole("listbox", { name: "Suggest" })).toContainText("__proto__");
    await page.keyboard.press("Escape");
    await explorer.button("Examples").click();
    await expect(page.getByRole("dialog")).toContainText(IMAGE);
    await expectOnlyText(page);
  });
});
