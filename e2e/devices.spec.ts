// What the page says when WebGPU and the simulator part, and of kernels that use images.

import { expect } from "@playwright/test";
import { linkTo, test } from "./explorer.ts";

const TEXTURED = `ImageParam photo(UInt(8), 2, "photo");
Var x("x"), y("y"), xi("xi"), yi("yi");
Func shifted("shifted");
shifted(x, y) = photo(x, y) + 211;
photo.store_in(MemoryType::GPUTexture);
shifted.gpu_tile(x, y, xi, yi, 8, 4).store_in(MemoryType::GPUTexture);
`;

/** A device that takes 173 for 211, and is otherwise sound. */
const FAULTY_DEVICE = `{
  const create = GPUDevice.prototype.createShaderModule;
  GPUDevice.prototype.createShaderModule = function ({ code }) {
    return create.call(this, { code: code.replace(/\\b173(?=[iu])/g, "211") });
  };
}`;

test("images validate, and a disagreement names its suspect", async ({ explorer }) => {
  const badge = explorer.page.getByText(/^Suspect: the/);
  await explorer.patchValidator(FAULTY_DEVICE);
  await explorer.open(linkTo({ language: "cpp", source: TEXTURED }));
  await explorer.expectPassOnWebGpu();
  await expect(badge).toBeHidden();
  const generated = await explorer.downloadKernels();
  expect(generated).toContain("write_imageui");

  await explorer.paste(generated.replace("211", "173"), "Kernels");
  await expect(badge).toHaveText("Suspect: the kernel");
  await explorer.expectVerdict("wrong");

  await explorer.paste(TEXTURED.replace("211", "173"));
  await expect(badge).toHaveText("Suspect: the device");
  await explorer.expectVerdict("exact");
  await expect(explorer.status).toHaveAttribute("data-device", "simulator");
});
