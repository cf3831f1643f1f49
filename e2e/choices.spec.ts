// The choices that are left to run time: both switches, the slider and the variant picker.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";

const SOURCE = `ImageParam input(Int(32), 2, "input");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func out("out");
out(x, y) = input(x, y) + input(x + 1, y + 1);
out.gpu_tile(x, y, xi, yi, 8, 4);`;

const WORKSPACE = { language: "cpp", source: SOURCE, extents: { out: [16, 21] } };

test("the slider shows the cut, and the settings decide what is validated", async ({
  explorer,
  page,
}) => {
  await explorer.open(linkTo({ ...WORKSPACE, hybrid: true, gpuRatio: 3 }));
  await explorer.expectPassOnWebGpu();
  await explorer.button("Options").click();
  const [cuts, slider] = [page.getByRole("list", { name: "Cuts" }), page.getByRole("slider")];
  await expect(cuts).toHaveText("out, along y: 8 on the GPU, 13 on the CPU");

  await page.getByRole("switch", { name: "Local variants" }).check();
  await expect(explorer.region("Kernels")).toContainText("compute_out_local");
  await explorer.expectPassOnWebGpu();
  await page.keyboard.press("Escape");
  let kernels = "";
  await explorer.withDownload(async (project) => {
    expect(readFileSync(join(project, "host.c"), "utf8")).toContain("offload_join_rows");
    kernels = readFileSync(join(project, "kernels.cl"), "utf8");
  });

  // A fault in the local variant shows only while the GPU has rows, whichever variant is picked.
  await explorer.paste(kernels.replace("input_tile[yi + 1]", "input_tile[yi]"), "Kernels");
  await explorer.expectVerdict("wrong");
  await explorer.button("Options").click();
  await slider.fill("0");
  await expect(cuts).toHaveText("out, along y: 0 on the GPU, 21 on the CPU");
  await explorer.expectVerdict("exact");
  await slider.fill("8");
  await explorer.expectVerdict("wrong");
  await page.getByLabel("Variant to run").selectOption("nolocal");
  await expect(explorer.status).toContainText("With the local variant:");
  await explorer.expectVerdict("wrong");
});
