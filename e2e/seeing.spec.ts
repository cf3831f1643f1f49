// The frame, the links between the panes, and the panels that explain a result.

import { readFileSync } from "node:fs";
import { expect, type Locator } from "@playwright/test";
import { type Explorer, linkTo, test } from "./explorer.ts";

const STAGING = "rows.compute_at(blur, x).gpu_threads(x, y);";
const BLUR = `ImageParam photo(Float(32), 2, "photo");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func rows("rows"), blur("blur");
rows(x, y) = photo(x, y) + photo(x + 1, y);
blur(x, y) = rows(x, y) + rows(x, y + 1);
blur.gpu_tile(x, y, xi, yi, 16, 8);
${STAGING}
`;
const LINK = linkTo({ language: "cpp", source: BLUR, extents: { blur: [32, 16] } });
const NINE_FUNCS = `import halide as hl
x = hl.Var("x")
value = x
for n in range(8):
    step = hl.Func()
    step[x] = value + n
    step.compute_root()
    value = step[x]
ramp = hl.Func("ramp")
ramp[x] = value
`;
const PANES = ["Pipeline", "Loop nest", "Host code", "Kernels"] as const;

/** The lines in sight that have a mark behind or beside them, each with the mark's colour. */
function marked(pane: Locator, mark: ".lit-strong" | ".stripe"): Promise<[string, string][]> {
  return pane.evaluate((root, selector) => {
    const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
    const lines = [...root.querySelectorAll(".view-line")];
    return [...root.querySelectorAll(selector)].map((element) => [
      lines.find((line) => top(line) === top(element))?.textContent?.replace(/\s/g, " ") ?? "",
      getComputedStyle(element).getPropertyValue("--stage"),
    ]);
  }, mark);
}

function lit(pane: Locator) {
  return expect.poll(async () => (await marked(pane, ".lit-strong")).map(([text]) => text).join());
}

async function openPanel({ page }: Explorer, name: string): Promise<Locator> {
  await page.getByRole("tab", { name, exact: true }).click();
  return page.getByRole("tabpanel", { name });
}

test("the panes are linked, explain their words, and complete names", async ({ explorer }) => {
  const { page } = explorer;
  const [source, loops, host, kernels] = PANES.map((name) => explorer.region(name));
  await explorer.switchOffWebGpu();
  await explorer.open(LINK);
  await explorer.expectVerdict("exact");

  await test.step("a stage has one colour", async () => {
    const colour = async (pane: Locator, words: string) =>
      (await marked(pane, ".stripe")).find(([text]) => text.includes(words))?.[1];
    const rows = await colour(source, "rows(x, y) =");
    expect(rows).toMatch(/^#/);
    expect(await colour(loops, "produce rows")).toBe(rows);
    expect(await colour(kernels, "__local")).toBe(rows);
    expect(await colour(source, "blur.gpu_tile")).toBe(await colour(kernels, "void compute_blur"));
    expect(await colour(source, "blur.gpu_tile")).not.toBe(rows);

    await page.emulateMedia({ colorScheme: "dark" });
    await expect.poll(() => colour(source, "rows(x, y) =")).not.toBe(rows);
    await expect
      .poll(() => colour(loops, "produce rows"))
      .toBe(await colour(source, "rows(x, y) ="));
  });

  await test.step("the pointer lights counterparts, and gets a sentence", async () => {
    await source.getByText("compute_at").hover();
    await lit(loops).toContain("store rows");
    await lit(kernels).toContain("__local float rows");
    await expect(page.getByRole("tooltip").getByText("inside that loop")).toBeVisible();
    await kernels.getByText("get_group_id").first().hover();
    await lit(source).toContain("gpu_tile");
    await lit(loops).toContain("gpu_block x");
    await lit(host).toContain("group_size[] = {16, 9, 1}");
    await expect(page.getByRole("tooltip").getByText("Which work-group")).toBeVisible();
  });

  await test.step("the cursor scrolls to them", async () => {
    await expect(kernels).not.toContainText("rows[yi + 1][xi]");
    await source.getByText("compute_at").first().click();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("ArrowUp");
    await lit(kernels).toContain("rows[yi + 1][xi]");
    await host.getByText("offload_upload").hover();
    await expect(page.getByRole("tooltip").getByText("Copies the buffer")).toBeVisible();
  });

  await test.step("a list completes names, and leaves Enter alone", async () => {
    const offer = (name: RegExp) =>
      expect(page.getByRole("option", { name }).first()).toBeVisible();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type("blu");
    await offer(/^blur/);
    await page.keyboard.press("Tab");
    await page.keyboard.type(".bound_e");
    await offer(/^bound_extent/);
    await page.keyboard.press("Tab");
    await page.keyboard.type("(x");
    await offer(/^xi/);
    await page.keyboard.type("\n, 32);");
    await expect(source).toContainText("blur.bound_extent(x, 32);");
    await expect(loops).toContainText("gpu_block x [2]");
  });

  await test.step("a ninth stage has a broken line", async () => {
    await explorer.paste(NINE_FUNCS);
    await expect(source.locator(".stripe").last()).toHaveCSS("border-left-style", "dotted");
    await expect(source.locator(".stripe").first()).toHaveCSS("border-left-style", "solid");
  });

  await test.step("Python has its own spellings", async () => {
    for (const [typed, offered] of [
      ["ram", /^ramp/],
      [".asy", /^async_/],
      ["(hl.TailS", /^TailStrategy/],
    ] as const) {
      await page.keyboard.type(typed);
      await expect(page.getByRole("option", { name: offered }).first()).toBeVisible();
      await page.keyboard.press("Tab");
    }
    await expect(source).toContainText("ramp.async_(hl.TailStrategy");
  });
});

test("the panels show the data's flow, the kernel, the passes and a change", async ({
  explorer,
}) => {
  const { page } = explorer;
  await explorer.open(LINK);
  await explorer.expectPassOnWebGpu();
  await expect(page.getByRole("tabpanel")).toHaveCount(0);
  const row = (panel: Locator, name: RegExp) => panel.getByRole("row", { name }).first();

  await test.step("Data flow", async () => {
    const panel = await openPanel(explorer, "Data flow");
    await expect(panel.getByRole("button", { name: "photo, input on the host" })).toBeVisible();
    await expect(row(panel, /To device photo/)).toContainText(
      /KiB.* ms.*reads photo on the device/,
    );
    await expect(row(panel, /To host blur/)).toContainText(/2 KiB.* ms.*is an output/);
    await expect(row(panel, /Launch compute_blur/)).toContainText("Grid of 2×2");
    await expect(row(panel, /Allocate blur/)).toContainText(/2 KiB.* ms/);
    await expect(panel).toContainText(
      /Build.*s once.*Allocations.*ms.*Copies.*ms.*Kernel time.*1 launch.*WebGPU/,
    );
    await panel.getByRole("button", { name: "rows, stage on the device" }).click();
    await lit(explorer.region("Pipeline")).toContain("rows.compute_at");
  });

  await test.step("Kernel card", async () => {
    const panel = await openPanel(explorer, "Kernel card");
    await expect(panel).toContainText(/Grid2×2.*Work-group16×9.*Local memory576 B/);
    await expect(panel).toContainText(/Private memory0 B.*Barriers1.*Intensity0\.16/);
    await expect(row(panel, /Global loads/).getByRole("cell")).toHaveText(["1,152", "2.25"]);
    await panel.getByRole("button", { name: /if \(yi < 8\)/ }).click();
    await lit(explorer.region("Kernels")).toContain("if (yi < 8)");
  });

  await test.step("Passes", async () => {
    const panel = await openPanel(explorer, "Passes");
    await panel.getByRole("option", { name: /^threads/ }).click();
    await panel.getByRole("button", { name: "Next change" }).click();
    await expect(panel).toContainText("barriers: Synchronise work-items");
    await expect(panel).toContainText("blur reads rows that other work-items wrote");
    await expect(panel.locator(".line-insert")).toHaveCount(1);
  });

  await test.step("Compare", async () => {
    const panel = await openPanel(explorer, "Compare");
    await explorer.button("Pin this result").click();
    await explorer.paste(BLUR.replace(STAGING, "").replace("16, 8", "32, 16"));
    await expect(row(panel, /Global loads/).getByRole("cell")).toHaveText(["2.25", "4", "+78%"]);
    await expect(row(panel, /Kernel time/)).toContainText(/ms.*ms/);
    await expect(panel).toContainText("reqd_work_group_size(16, 9, 1)");
    await expect(panel).toContainText("reqd_work_group_size(32, 16, 1)");
    await panel.getByRole("button", { name: /^Host/ }).click();
    await expect(panel.locator(".line-insert").first()).toBeVisible();

    await expect(await openPanel(explorer, "Kernel card")).toContainText(
      "512 work-items in a group is more than the 256",
    );
    await openPanel(explorer, "Compare");
    await explorer.button("Go back to pinned").click();
    await expect(explorer.region("Pipeline")).toContainText(STAGING);
  });

  await test.step("completion outlives a diff", async () => {
    await explorer.button("Close the panel").click();
    await explorer.paste("Func f; f.gpu_t");
    await page.keyboard.press("Control+Space");
    await expect(page.getByRole("option", { name: /^gpu_tile/ })).toBeVisible();
  });
});

/** Makes all work seem slow, and holds back the counters until the page releases them. */
const HOLD_COUNTING = `
  let skew = 0;
  const now = performance.now.bind(performance);
  performance.now = () => now() + (skew += 1000);
  const released = new Promise((resolve) => (new BroadcastChannel("release").onmessage = resolve));
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (message, ...rest) {
    const send = () => post.call(this, message, ...rest);
    message?.value?.answer?.outputElements ? released.then(send) : send();
  };`;

test("the Kernel card shows its shape, and progress, until the counters come", async ({
  explorer,
}) => {
  await explorer.patchValidator(`delete WorkerNavigator.prototype.gpu; ${HOLD_COUNTING}`);
  await explorer.open(LINK);
  const panel = await openPanel(explorer, "Kernel card");
  await expect(panel).toContainText(/Work-group16×9.*Local memory576 B.*Barriers…/);
  await expect(panel).toContainText("Simulating compute_blur (kernel 1 of 1), work-group 4 of 4");
  await explorer.page.evaluate(() => new BroadcastChannel("release").postMessage(""));
  await expect(panel).toContainText(/Barriers1.*Global loads/);
  await expect(panel).not.toContainText("Simulating");
});

test("the frame fits its code, and works from the keyboard", async ({ explorer }) => {
  const { page } = explorer;
  const [source, , host, kernels] = PANES.map((name) => explorer.region(name));
  const box = async (locator: Locator) => (await locator.boundingBox()) ?? { width: 0, height: 0 };
  const press = (pane: Locator, name: string) => pane.getByRole("button", { name }).press("Enter");
  const ruler = `// ${"-".repeat(76)}|`;
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo({ language: "cpp", source: `${ruler}\n${BLUR}`, kernels: ruler }));

  await test.step("80 columns fit, on a laptop and on a desk", async () => {
    for (const [width, height] of [
      [1920, 1080],
      [1366, 768],
    ]) {
      await page.setViewportSize({ width, height });
      for (const pane of [source, kernels]) {
        await expect(pane.locator(".view-line").first()).toHaveText(ruler);
      }
      expect((await box(host)).width).toBeCloseTo((await box(kernels)).width, -1);
    }
  });

  await test.step("a pane is copied and saved", async () => {
    await press(host, "Copy the text");
    await expect(page.getByRole("alert", { name: "Notice" })).toContainText("Copied host.c");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    expect(copied).toContain("clEnqueueNDRangeKernel");
    const [saved] = await Promise.all([
      page.waitForEvent("download"),
      press(host, "Save as a file"),
    ]);
    expect(saved.suggestedFilename()).toBe("host.c");
    expect(readFileSync(await saved.path(), "utf8")).toBe(copied);
  });

  await test.step("a pane is resized and maximised", async () => {
    const { height } = await box(kernels);
    await page.getByRole("separator", { name: "Resize Kernels, height" }).press("ArrowUp");
    await expect.poll(async () => (await box(kernels)).height).toBeGreaterThan(height);
    await press(kernels, "Maximise");
    expect((await box(kernels)).width).toBeGreaterThan(1300);
    await page.keyboard.press("Enter");
    expect((await box(kernels)).width).toBeLessThan(700);
  });

  await test.step("a hidden pane comes back with its history", async () => {
    await explorer.paste("// nothing yet");
    await press(source, "Hide");
    await expect(source).toHaveCount(0);
    await page.keyboard.press("Enter");
    await source.locator(".view-lines").click();
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(source).toContainText(STAGING);
  });

  await test.step("the dock opens, grows and closes", async () => {
    await page.getByRole("tab", { name: "Compare" }).press("ArrowLeft");
    await page.keyboard.press("Enter");
    const panel = page.getByRole("tabpanel", { name: "Passes" });
    await expect(panel).toContainText("arguments: Check what the source declares");
    const loops = explorer.region("Loop nest");
    await page.getByRole("separator", { name: "Resize Loop nest, height" }).press("ArrowDown");
    for (let step = 0; step < 3; step++) {
      await page.keyboard.press("ArrowDown");
    }
    for (const pane of [loops, source]) {
      expect((await box(pane)).height).toBeLessThan(140);
      await pane.locator(".monaco-editor").click();
      await expect.poll(async () => (await box(pane)).height).toBeGreaterThan(200);
    }
    const { height } = await box(panel);
    await page.getByRole("separator", { name: "Resize the panel" }).press("ArrowUp");
    expect((await box(panel)).height).toBeGreaterThan(height);
    await explorer.button("Close the panel").press("Enter");
    await expect(panel).toHaveCount(0);
    await expect(page.getByRole("tab", { name: "Passes" })).toBeFocused();
  });

  await test.step("a phone has all four panes, and never scrolls sideways", async () => {
    await page.setViewportSize({ width: 375, height: 740 });
    for (const name of PANES) {
      await expect.poll(async () => (await box(explorer.region(name))).width).toBe(359);
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    const lastTab = page.getByRole("tab", { name: "Lessons" });
    await expect(lastTab).toBeInViewport();
    await openPanel(explorer, "Kernel card");
    await expect(lastTab).toBeInViewport();
  });
});
