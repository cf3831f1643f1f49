import { expect, test } from "vitest";
import { lowered } from "../lower/testing/lowered.ts";
import { describeLoops } from "./loop-nest.ts";

test("the loop nest gives extents, sides, memory and the true work-group size", async () => {
  const result = await lowered(`
    g(x, y) = edge(x, y); f(x, y) = g(x, y) * 2; out(x, y) = f(x, y - 1) + f(x, y + 1);
    out.gpu_tile(x, y, xi, yi, 16, 4); f.compute_at(out, x).gpu_threads(x, y); g.compute_root().parallel(y);`);
  expect(describeLoops(result)).toBe(`store g [out_width, out_height + 2] in host and device memory
produce g:
  parallel y [out_height + 2]:  # host
    for x [out_width]:  # host
      g(...) = ...
produce out:
  # kernel compute_out, work-group 16x6
  gpu_block y [(out_height + 3) / 4]:  # device
    gpu_block x [(out_width + 15) / 16]:  # device
      store f [16, 6] in local memory
      produce f:
        gpu_thread y [6]:  # device
          gpu_thread x [16]:  # device
            f(...) = ...
      gpu_thread yi [4]:  # device
        gpu_thread xi [16]:  # device
          out(...) = ...
`);
});

test("a branch that computes nothing has no heading", async () => {
  const snippet = `f(x, y) = edge(x, y); f(0, 0) += 1; out(x, y) = f(x, y);
    f.compute_root().gpu_tile(x, y, xi, yi, 8, 8).update().gpu_single_thread();`;
  const text = describeLoops(await lowered(snippet, { hybrid: true }));
  expect(text).toContain("if f_gpu_rows");
  expect(text).not.toContain("else:");
});
