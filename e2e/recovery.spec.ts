// Workers and devices that fail. After each, the next keystroke gets its verdict and no text is lost.

import { expect } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";
import { INVERT } from "./pipelines.ts";

/** Keeps the newest device, and loses it at its next dispatch if `isDoomed` is set. */
const MORTAL_DEVICE = `{
  const { createComputePipeline } = GPUDevice.prototype;
  GPUDevice.prototype.createComputePipeline = function (descriptor) {
    self.device = this;
    if (self.isDoomed) {
      self.isDoomed = false;
      this.destroy();
    }
    return createComputePipeline.call(this, descriptor);
  };
}`;

const MISHAPS = [
  ["a device lost between runs", "validate", "device.destroy()"],
  ["a device lost in a run", "validate", "self.isDoomed = true"],
  ["a crash between jobs", "validate", "reportError(new Error('crash'))"],
  ["a crash in a job", "compile", "Array.prototype.map = undefined"],
  ["a worker that dies in silence", "compile", "void setTimeout(close)"],
  ["a worker that is stuck", "compile", "void setTimeout(() => { for (;;); })"],
] as const;

test("workers are replaced, and a lost device is acquired again", async ({ explorer, page }) => {
  await explorer.patchValidator(MORTAL_DEVICE);
  await explorer.open(linkTo({ language: "cpp", source: INVERT }));
  await explorer.expectPassOnWebGpu();

  for (const [index, [mishap, role, script]] of MISHAPS.entries()) {
    await test.step(mishap, async () => {
      const level = String(170 + index);
      await (await explorer.worker(role)).evaluate(script);
      await explorer.paste(INVERT.replace("211", level));
      if (script.includes("setTimeout")) {
        await expect(explorer.region("Kernels")).toContainText("Stale");
        await expect(explorer.region("Kernels")).toContainText(String(169 + index));
      }
      await expect(explorer.region("Kernels")).toContainText(level);
      await explorer.expectPassOnWebGpu();
      await expect(explorer.region("Kernels")).not.toContainText("Stale");
    });
  }

  await test.step("a worker that cannot load", async () => {
    const script = /compile-.*\.js$/;
    await page.context().route(script, (route) => route.abort());
    await (await explorer.worker("compile")).evaluate("reportError(new Error('crash'))");
    await explorer.paste(`// Still here\n${INVERT}`);
    await expect(explorer.status).toContainText("Compiling did not finish");
    await expect(explorer.region("Kernels")).toContainText("Stale");
    await page.context().unroute(script);
    await page.keyboard.press("Space");
    await expect(explorer.region("Kernels")).toContainText("211");
    await expect(explorer.region("Pipeline")).toContainText("Still here");
  });

  expect(
    explorer.faults.splice(0).filter((fault) => !/crash|ERR_FAILED|fetch/.test(fault)),
  ).toEqual([]);
});
