import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./explorer.ts";

test("the target switch shows PTX, says what the verdict is of, and changes the zip", async ({
  explorer,
  page,
}) => {
  const kernels = explorer.region("Kernels");
  await explorer.switchOffWebGpu();
  await explorer.open();
  await explorer.expectVerdict("exact");
  await expect(explorer.status).not.toContainText("OpenCL form");

  await explorer.button("Options").click();
  await page.getByLabel("Target").selectOption({ label: "CUDA (PTX)" });
  await page.keyboard.press("Escape");
  await expect(kernels).toContainText(".address_size");
  await expect(explorer.region("Host code")).toContainText("offload_cuda");
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toContainText("comes from the OpenCL form of the same kernels");
  await explorer.withDownload(async (project) => {
    expect(readFileSync(join(project, "kernels.ptx"), "utf8")).toContain(".visible .entry");
  });

  await kernels.getByRole("tab", { name: "kernels.cl" }).click();
  await expect(kernels).toContainText("__kernel");
  await page.reload();
  await expect(kernels.getByRole("tab", { name: "kernels.ptx" })).toBeVisible();
});
