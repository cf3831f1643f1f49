// The Data and Who-computes-what panels.

import { inflateRawSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";
import { encode as encodePng } from "fast-png";
import { encode as encodeJpeg } from "jpeg-js";
import { encodeNpy } from "../src/emit/npy.ts";
import { denseArray } from "../src/ir/array.ts";
import { linkTo, test } from "./explorer.ts";
import { clickElement, colourAt } from "./pictures.ts";

const BRIGHTEN = `class Brighten : public Generator<Brighten> { public:
  GeneratorParam<bool> invert{"invert", false};
  Input<Buffer<uint8_t, 3>> photo{"photo"};
  Input<uint8_t> lift{"lift", 10, 0, 100};
  Output<Buffer<uint8_t, 3>> bright{"bright"};
  void generate() {
    Var x("x"), y("y"), c("c"), xi, yi;
    Func half("half");
    half(x, y, c) = photo(x, y, c) / 2;
    bright(x, y, c) = invert ? 255 - half(x, y, c) : half(x, y, c) + lift;
    bright.gpu_tile(x, y, xi, yi, 8, 8).gpu_blocks(c);
    half.compute_root();
  }
};
HALIDE_REGISTER_GENERATOR(Brighten, brighten)`;

const TRANSPOSE = `ImageParam in(Float(32), 2, "in");
  Var x("x"), y("y"), xi, yi;
  Func tile("tile"), out("out");
  tile(x, y) = in(x, y);
  out(x, y) = tile(y, x);
  out.gpu_tile(x, y, xi, yi, 32, 4);
  tile.compute_at(out, x).gpu_threads(x, y);`;

async function openPanel(page: Page, name: string): Promise<Locator> {
  await page.getByRole("tab", { name, exact: true }).click();
  return page.getByRole("tabpanel", { name, exact: true });
}

function flatPixels(width: number, height: number, pixel: number[]) {
  const data = Uint8Array.from(
    { length: 4 * width * height },
    (_, index) => pixel[index % 4] ?? 255,
  );
  return { width, height, data };
}

async function pickFile(panel: Locator, name: string, bytes: Uint8Array): Promise<void> {
  const chooser = panel.page().waitForEvent("filechooser");
  await panel.getByRole("button", { name: "for photo" }).press("Enter");
  await (await chooser).setFiles({ name, mimeType: "", buffer: Buffer.from(bytes) });
}

async function dropFile(target: Locator, name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

test("Data draws every stage, on the user's own files and settings", async ({ explorer }) => {
  const { page } = explorer;
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo({ language: "cpp", source: BRIGHTEN }));
  const panel = await openPanel(page, "Data");
  const figure = (name: string) => panel.getByRole("figure", { name, exact: true });
  const image = explorer.button("bright image");
  await expect(panel.getByRole("figure")).toContainText(["photo", "half", "bright", "Difference"]);
  await expect(figure("photo")).toContainText("sample data");
  await expect(panel).toContainText("On this data: 20400 of 20400 values exact");

  await test.step("files", async () => {
    await dropFile(figure("photo"), "red.png", encodePng(flatPixels(40, 24, [200, 100, 0])));
    await expect(figure("bright")).toContainText(/40×24×3 uint8.*110, 60, 10/);
    expect(await colourAt(image, 3, 3)).toEqual([110, 60, 10, 255]);
    await expect(explorer.status).toContainText("photo 67×45×3");

    await pickFile(panel, "grey.jpg", encodeJpeg(flatPixels(32, 16, [128, 128, 128]), 100).data);
    await expect(figure("photo")).toContainText(/32×16×3.*128, 128, 128.*grey\.jpg/);
    await pickFile(panel, "line.npy", encodeNpy(denseArray("u8", [9])));
    await expect(panel.getByRole("alert")).toHaveText(
      "line.npy is 1-dimensional, and photo is 3-dimensional.",
    );
    await pickFile(panel, "broken.jpg", Uint8Array.of(1, 2, 3));
    await expect(page.getByText("broken.jpg cannot be read as JPEG")).toBeVisible();

    const ramp = denseArray("f64", [16, 8, 3]);
    ramp.elements.set([...ramp.elements.keys()].map((index) => index % 200) as never);
    await pickFile(panel, "ramp.npy", encodeNpy(ramp));
    await expect(figure("photo")).toContainText("ramp.npy, converted from float64");
  });

  await test.step("picking, slices and zoom", async () => {
    await clickElement(image, 4, 2);
    await page.keyboard.press("ArrowDown");
    await expect(figure("photo").locator("code")).toHaveText("52, 180, 108");
    await panel.getByRole("checkbox", { name: "Colour" }).uncheck();
    await panel.getByRole("spinbutton", { name: "c" }).fill("1");
    await expect(figure("half").locator("code")).toHaveText("90");

    await expect(figure("half").locator("text")).toHaveCount(0);
    await image.press("+");
    await image.hover();
    await page.mouse.wheel(0, -200);
    await expect(figure("half").locator("text", { hasText: /^91$/ }).first()).toBeVisible();
    const left = async () => (await image.locator("canvas").boundingBox())?.x;
    await expect
      .poll(async () => (await image.locator("canvas").boundingBox())?.width)
      .toBeGreaterThan(800);
    const before = Number(await left());
    await image.dragTo(image, {
      sourcePosition: { x: 90, y: 70 },
      targetPosition: { x: 40, y: 70 },
    });
    expect(await left()).toBeCloseTo(before - 50, 0);
    await image.press("0");
    await expect(figure("half").locator("text")).toHaveCount(0);

    await panel.getByRole("combobox", { name: "Show" }).selectOption("half");
    await expect(panel.getByRole("figure")).toContainText(["half", "Reference", "Difference"]);
    await panel.getByRole("combobox", { name: "Show" }).selectOption("All stages");
  });

  await test.step("settings, which a link keeps without the file", async () => {
    await panel.getByRole("slider", { name: "lift" }).press("ArrowRight");
    await expect(figure("bright").locator("code")).toHaveText("101");
    await panel.getByRole("combobox", { name: "invert" }).selectOption("true");
    await expect(figure("bright").locator("code")).toHaveText("165");
    const size = panel.getByRole("textbox", { name: "bright" });
    await size.fill("4 x 4 x 3");
    await size.press("Enter");
    await expect(panel).toContainText(/bright.*\b8\b/);
    await expect(panel.getByRole("figure")).toHaveCount(0);
    await size.fill("9, 8, 3");
    await size.press("Enter");
    await expect(figure("bright")).toContainText("9×8×3");

    await explorer.button("Share").click();
    await expect(page).toHaveURL(/#v1\//);
    const packed = Buffer.from(page.url().split("#v1/")[1] ?? "", "base64url");
    const json = inflateRawSync(packed).toString();
    expect(JSON.parse(json)).toMatchObject({
      params: { lift: 11 },
      generatorParams: { invert: "true" },
      extents: { bright: [9, 8, 3] },
    });
    expect(json).not.toContain("ramp");
    await explorer.button("Remove ramp.npy").click();
    await expect(figure("photo")).not.toContainText("ramp.npy");
  });

  await test.step("an input's size, which the output follows", async () => {
    await explorer.button("Reset bright").click();
    const size = panel.getByRole("textbox", { name: "photo" });
    await size.fill("24x10x3");
    await size.press("Enter");
    await expect(figure("bright")).toContainText("24×10×3");
    await expect(explorer.status).toContainText("photo 24×10×3, bright 24×10×3");
  });
});

test("Who computes what follows an element, a group and a warp", async ({ explorer }) => {
  const { page } = explorer;
  await explorer.switchOffWebGpu();
  await explorer.open(linkTo({ language: "cpp", source: TRANSPOSE, extents: { out: [64, 64] } }));
  const panel = await openPanel(page, "Who computes what");
  const figure = (name: string) => panel.getByRole("figure", { name, exact: true });
  const press = (name: string) => panel.getByRole("button", { name, exact: true }).press("Enter");

  await expect(figure("out").locator(".tiles")).toBeVisible();
  await clickElement(explorer.button("out image"), 37, 9);
  await page.keyboard.press("ArrowDown");
  await expect(panel).toContainText("out(37, 10) is computed by work-item (5, 2) of group (1, 2)");
  await expect(figure("in")).toContainText(/needs 1 .*group 128/);
  await expect(figure("in").locator(".needed-area")).toHaveAttribute("d", "M10 37h1v1h-1z");
  await expect(figure("tile")).toContainText("local memory");
  await explorer.button("Work-group image").press("ArrowUp");
  await expect(panel).toContainText("out(37, 9) is computed by work-item (5, 1) of group (1, 2)");
  await explorer.button("Work-group image").press("ArrowUp");
  await explorer.button("Work-group image").press("Shift+ArrowLeft");

  await test.step("from barrier to barrier", async () => {
    const opacity = async () => (await colourAt(explorer.button("tile image"), 0, 0))[3];
    await press("Next step");
    await expect(panel).toContainText("128 work-items read in");
    expect(await opacity()).toBe(0);
    await press("Next barrier");
    await expect(panel).toContainText("Barrier. Each work-item waits");
    expect(await opacity()).toBe(255);
    await press("Next step");
    await expect(
      panel.getByRole("img", { name: /^No bank conflict. 32 words in 1 pass/ }),
    ).toBeVisible();
    await press("Play");
    await expect(panel).toContainText("Step 5 of 5");
    await expect(explorer.region("Kernels"), "the pane follows the steps").toContainText("out[");
    await expect(panel.getByRole("img", { name: /^Coalesced\. 1 segment/ })).toBeVisible();
  });

  await test.step("an edit scatters the warp, and shows as a difference", async () => {
    await panel.getByRole("button", { name: /kernels\.cl:\d+ out\[/ }).click();
    await page.keyboard.insertText("if (1) out[64 * get_local_id(0)] = 0; else ");
    await explorer.expectVerdict("wrong");
    await expect(panel.locator("[aria-busy=true]")).toHaveCount(0);
    await panel.getByRole("spinbutton", { name: "y" }).fill("0");
    await expect(panel).toContainText("No work-item of compute_out writes out(32, 0)");
    await panel.getByRole("spinbutton", { name: "x" }).fill("0");
    await panel.getByRole("slider", { name: "Step" }).press("End");
    await explorer.button("Work-group image").press("Shift+ArrowUp");
    await expect(panel.getByRole("img", { name: /^Scattered\. 32 segments/ })).toBeVisible();
    await expect(await openPanel(page, "Data")).toContainText(
      /On this data: \d+ of 4096 values wrong/,
    );
  });

  const generated = await explorer.downloadKernels();
  const openWithBody = async (body: string) => {
    const kernels = generated.replace(/\{\n.*\}/s, `{ ${body} }`);
    const view = { panel: "Who computes what" };
    await explorer.open(linkTo({ language: "cpp", source: TRANSPOSE, kernels, view }));
    await explorer.expectVerdict("wrong");
  };

  await test.step("a kernel that writes nothing is not taken for the host", async () => {
    await openWithBody("");
    await expect(panel).toContainText(/A kernel should write out\(.*\), but none writes any/);
  });

  await test.step("words of one bank are stacked", async () => {
    await openWithBody("local float t[256]; out[0] = 0; t[8 * get_local_id(0)] = 1;");
    await panel.getByRole("slider", { name: "Step" }).press("End");
    await expect(panel.getByRole("img", { name: /^8-way bank conflict/ })).toBeVisible();
    const tops = await panel
      .locator(".warp .request rect")
      .evaluateAll((words) => words.map((word) => word.getAttribute("y")));
    expect(new Set(tops).size).toBe(8);
  });

  await test.step("a pipeline on the host has footprints and plots", async () => {
    const source = `ImageParam in(Int(32), 1, "in"); Var x("x"); Func out("out");
      out(x) = in(x) + in(x + 1) + in(x + 4);`;
    await explorer.open(linkTo({ language: "cpp", source, view: { panel: "Data" } }));
    await expect(explorer.button("out plot")).toBeVisible();
    await openPanel(page, "Who computes what");
    await expect(panel).toContainText("The host computes out(50)");
    await expect(figure("in")).toContainText("needs 3");
  });
});
