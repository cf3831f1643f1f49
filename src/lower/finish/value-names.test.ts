import { expect, test } from "vitest";
import { lowered } from "../testing/lowered.ts";

test("a stencil over a mirrored image tells its coordinates apart by their offsets", async () => {
  const { inKernels } = await lowered(`Func mirror = BoundaryConditions::mirror_image(input);
    out(x, y) = mirror(x - 1, y) * mirror(x - 1, y + 1) + mirror(x + 1, y) * mirror(x + 1, y + 1);
    out.gpu_tile(x, y, xi, yi, 8, 8);`);
  expect(inKernels("let").map(({ variable }) => variable.name)).toEqual(
    expect.arrayContaining(["x_minus_1_remainder", "x_minus_1_mirrored", "x_plus_1_mirrored"]),
  );
});
