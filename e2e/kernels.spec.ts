// Editing the kernels by hand: what the page says of a fault, and how it keeps the edit.

import { expect, type Locator } from "@playwright/test";
import { type Explorer, linkTo, test } from "./explorer.ts";
import { clickElement, colourAt } from "./pictures.ts";
import { INVERT } from "./pipelines.ts";

const TWO_STAGES = `Var x("x"), y("y"), xi("xi"), yi("yi");
Func ramp("ramp"), doubled("doubled");
ramp(x, y) = x * 101 + y;
doubled(x, y) = ramp(x, y) * 2;
ramp.compute_root().gpu_tile(x, y, xi, yi, 8, 4);
doubled.gpu_tile(x, y, xi, yi, 8, 4);
`;

/** Opens a source, or else the first example, and pastes a changed copy of its kernels. */
async function editKernels(
  explorer: Explorer,
  source: string | undefined,
  from: string | RegExp,
  to: string,
): Promise<string> {
  await explorer.open(source && linkTo({ language: "cpp", source }));
  await explorer.expectPassOnWebGpu();
  const generated = await explorer.downloadKernels();
  const edited = generated.replace(from, to);
  expect(edited).not.toBe(generated);
  await explorer.paste(edited, "Kernels");
  await expect(explorer.region("Kernels")).toContainText("Edited");
  return edited;
}

function facts(explorer: Explorer): Locator {
  return explorer.region("Difference").getByRole("definition");
}

test("a wrong kernel shows its stage, an image, and who wrote each element", async ({
  explorer,
}) => {
  const { page } = explorer;
  const panel = explorer.region("Difference");
  await editKernels(explorer, TWO_STAGES, "x * 101", "x * 101 + (x >= 40)");
  await explorer.expectVerdict("wrong");
  await expect(panel).toContainText(`ramp is the first stage that differs, in ${27 * 45} of 3015`);
  await expect(facts(explorer)).toContainText([
    "ramp(40, 0) wrong",
    "4040",
    "4041",
    "group (5, 0)",
  ]);

  const image = explorer.button("Difference image");
  const [red, green] = await colourAt(image, 40, 9);
  expect(red).toBeGreaterThan(3 * Number(green));
  expect((await colourAt(image, 39, 9))[0]).toBeLessThan(150);

  await clickElement(image, 39, 9);
  await expect(facts(explorer).first()).toHaveText("ramp(39, 9) exact");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await expect(facts(explorer)).toContainText([
    "ramp(40, 10) wrong",
    "4050",
    "4051",
    "work-item (0, 2) of group (5, 2), in compute_ramp",
  ]);

  await page.getByRole("tab", { name: "WGSL" }).click();
  await panel.getByRole("button", { name: /kernels\.cl:\d+ ramp\[/ }).click();
  await page.keyboard.insertText("if (x > 0) ");
  await expect(facts(explorer)).toContainText(["ramp(0, 0) wrong", "no work-item"]);

  await explorer.button("Reset to generated").click();
  await expect(panel).toBeHidden();
  await explorer.expectPassOnWebGpu();
});

test("one dimension is plotted, and a third is shown slice by slice", async ({ explorer }) => {
  const line = `Var x("x"), xi; Func f("f"); f(x) = x * 101; f.gpu_tile(x, xi, 16);`;
  await editKernels(explorer, line, "* 101", "* 101 + (x % 300 == 7)");
  await expect(explorer.button("Difference plot")).toBeVisible();
  await explorer.button("Next wrong").click();
  await expect(facts(explorer)).toContainText(["f(307) wrong", "31007", "31008"]);

  const planes = `Var x("x"), y("y"), c("c"), xi, yi; Func g("g"); g(x, y, c) = x + y + c * 101;
    g.gpu_tile(x, y, xi, yi, 8, 4).gpu_blocks(c);`;
  await editKernels(explorer, planes, "* 101", "* 101 + (c == 2)");
  await expect(facts(explorer).first()).toHaveText("g(0, 0, 2) wrong");
  const image = explorer.button("Difference image");
  const wrong = await colourAt(image, 5, 5);
  await explorer.page.getByRole("spinbutton", { name: "c" }).fill("1");
  await expect(facts(explorer).first()).toHaveText("g(0, 0, 1) exact");
  expect(await colourAt(image, 5, 5)).not.toEqual(wrong);
});

test("a dropped barrier is a race, shown with its other access", async ({ explorer }) => {
  await editKernels(explorer, undefined, /barrier\(\w+\);/, "");
  await explorer.expectVerdict("wrong");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
  const kernels = explorer.region("Kernels");
  const race = kernels.getByRole("listitem").filter({ hasText: /race/i }).first();
  await expect(race).toContainText(/rows\[.*work-item/);
  await expect(race.getByRole("button", { name: /^kernels\.cl:\d+/ })).toHaveCount(2);
  await race.getByRole("button").first().click();
  await expect(kernels.locator(".squiggly-error").first()).toBeVisible();
});

test("an endless loop is reported, and never reaches the GPU", async ({ explorer }) => {
  await explorer.open(linkTo({ language: "cpp", source: INVERT }));
  const generated = await explorer.downloadKernels();
  const kernels = generated.replace(/^ *inverted\[/m, "while (x >= 0) {}\n$&");
  await explorer.page.goto("about:blank");
  await explorer.patchValidator(
    `GPUDevice.prototype.createShaderModule = () => console.error("A kernel reached the GPU.");`,
  );
  await explorer.open(linkTo({ language: "cpp", source: INVERT, kernels }));
  await explorer.expectVerdict("wrong");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
  await expect(explorer.region("Kernels").getByRole("listitem")).toContainText(/loop/);
});

test("a changed signature is reported as that", async ({ explorer }) => {
  await editKernels(explorer, INVERT, "int photo_offset", "int extra, int photo_offset");
  await explorer.expectVerdict("error");
  await expect(explorer.status).toContainText("no longer fits the host's launch");
  await expect(explorer.region("Kernels").getByRole("listitem")).toContainText("the host passes");
  await explorer.button("kernels.cl:5:6").click();
  await expect(explorer.region("Kernels").locator(".squiggly-error")).toBeVisible();
});

test("an edit survives the pipeline's change, a reload, a link and the zip", async ({
  explorer,
}) => {
  const { page } = explorer;
  const kernels = explorer.region("Kernels");
  const edited = await editKernels(explorer, INVERT, "211", "/* mine */ 211");
  await explorer.expectPassOnWebGpu();

  await explorer.paste(INVERT.replace("211", "199"));
  await expect(kernels).toContainText("The generated kernels have changed");
  await explorer.expectVerdict("wrong");
  await page.reload();
  await expect(kernels).toContainText("mine");

  await explorer.button("Share").click();
  await expect(page).toHaveURL(/#v1\//);
  const link = page.url();
  await page.evaluate(() => {
    localStorage.clear();
    sessionStorage.clear();
  });
  await page.goto("about:blank");
  await page.goto(link);
  await expect(kernels).toContainText("The generated kernels have changed");
  expect(await explorer.downloadKernels()).toBe(edited);

  await explorer.button("Show changes").click();
  await expect(kernels.locator(".view-lines.line-delete")).toContainText("199");
  await page.getByRole("combobox", { name: "Compare with" }).selectOption("base");
  await expect(kernels.locator(".view-lines.line-delete")).toContainText("211");
});

test("the WGSL follows an edit, and a reset can be undone", async ({ explorer }) => {
  const { page } = explorer;
  const kernels = explorer.region("Kernels");
  await editKernels(explorer, INVERT, "211", "173");
  await explorer.expectVerdict("wrong");
  await page.getByRole("tab", { name: "WGSL" }).click();
  await kernels.locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+F");
  await page.keyboard.type("173");
  await expect(kernels.locator(".view-lines")).toContainText("173");

  await page.getByRole("tab", { name: "kernels.cl" }).click();
  await explorer.button("Reset to generated").click();
  await explorer.expectPassOnWebGpu();
  await expect(page.getByRole("tab", { name: "Changes" })).toBeHidden();
  await explorer.button("Undo reset").click();
  await explorer.expectVerdict("wrong");

  await explorer.button("Reset to generated").click();
  await explorer.expectPassOnWebGpu();
  await kernels.locator(".view-lines").click();
  await page.keyboard.press("ControlOrMeta+Z");
  await explorer.expectVerdict("wrong");
  await expect(kernels).toContainText("Edited");
});

test("with WebGPU, doubles validate on the simulator", async ({ explorer }) => {
  const source = `Var x, xi; Func f("f"); f(x) = sqrt(cast<double>(x)); f.gpu_tile(x, xi, 16);`;
  await explorer.open(linkTo({ language: "cpp", source }));
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
  await expect(explorer.status).toContainText("double");
});
