import { expect, test } from "vitest";
import { lowered } from "../testing/lowered.ts";

const CHAIN =
  "f(x, y) = edge(x, y) * 2; g(x, y) = f(x, y - 1) + f(x, y + 1); out(x, y) = g(x, y) + f(x, y);";
const TILE = "gpu_tile(x, y, xi, yi, 8, 4)";

function copies({ onHost }) {
  return onHost("transfer")
    .filter(({ action }) => action === "copy")
    .map(({ buffer, side }) => `${buffer.name} to ${side}`);
}

test("stages that all run on the device copy only the input", async () => {
  const result = await lowered(
    `${CHAIN} f.compute_root().${TILE}; g.compute_root().${TILE}; out.${TILE};`,
  );
  expect(copies(result)).toEqual(["input to device"]);
  expect(result.onHost("allocate").map(({ memory }) => memory)).toEqual(["device", "device"]);
});

test("a buffer crosses once for each change of side", async () => {
  const result = await lowered(`${CHAIN} f.compute_root().${TILE}; g.compute_root(); out.${TILE};`);
  expect(copies(result)).toEqual(["input to device", "f to host", "g to device"]);
  expect(await result.faults()).toEqual([]);
});

test("what a loop of launches only reads is copied before the loop", async () => {
  const result = await lowered(
    `${CHAIN} f.compute_root(); out.split(y, yo, y, 8); g.compute_at(out, yo).${TILE};`,
  );
  const outside = result.module.host
    .filter(({ action }) => action === "copy")
    .map(({ buffer }) => buffer.name);
  expect(outside).toEqual(["input", "f"]);
  expect(await result.faults()).toEqual([]);
});

test("a buffer is freed after its last use", async () => {
  const { module } = await lowered(`
    f(x, y) = edge(x, y); g(x, y) = f(x, y); out(x, y) = g(x, y);
    f.compute_root().${TILE}; g.compute_root().${TILE}; out.${TILE};`);
  const events = module.host.flatMap((stmt) =>
    stmt.kind === "launch"
      ? [stmt.kernel.name]
      : stmt.kind === "free"
        ? [`free ${stmt.buffer.name}`]
        : [],
  );
  expect(events).toEqual(["compute_f", "compute_g", "free f", "compute_out", "free g"]);
});

test("a sliding window keeps only the rows that it needs", async () => {
  const result = await lowered(`${CHAIN} f.store_root().compute_at(out, y);`);
  expect(result.onHost("allocate")[0].extents[0].value).toBe(4);
  expect(await result.faults()).toEqual([]);
});

test("a window does not slide where a later iteration would undo an update", async () => {
  const result = await lowered(`
    RDom r(1, 11); f(x, y) = edge(x, y); f(r, y) += f(r - 1, y); f(x, y) *= 3;
    out(x, y) = f(x, y - 1) + f(x + 1, y); f.store_root().compute_at(out, x);`);
  expect(await result.faults()).toEqual([]);
});

test("a window's tails do not overwrite what the next row needs", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y); f(x, y) *= 3; out(x, y) = f(x, y - 1) + f(2 * x, y) + f(40 - x, y);
    f.store_root().compute_at(out, x).vectorize(x, 8);`);
  expect(await result.faults()).toEqual([]);
});

test("a window warms up inside a specialization", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y) * 2; out(x, y) = f(2 * x - 1, y + 1) + f(x - 2, y - 1);
    out.split(x, x, xi, 3).reorder(xi, y, x).specialize(input.width() > 20); f.store_root().compute_at(out, xi);`);
  expect(await result.faults()).toEqual([]);
});

test("hoisted storage is allocated outside the loop", async () => {
  const result = await lowered(`${CHAIN} f.compute_at(out, y).hoist_storage_root();`);
  expect(result.module.host.filter(({ kind }) => kind === "allocate")).toHaveLength(1);
  expect(await result.faults()).toEqual([]);
});
