version: 1
title: Partial sums
text: |
  Atomics on one address happen one after another. A histogram spreads them over its bins, but a sum
  sends them all to one place, and thousands of work-items stand in a queue.

  Addition can be regrouped. Let each work-item add up a share of the values on its own, and then
  combine only these **partial sums**.

  `f.update().rfactor(r.x, u)` does that from the schedule. It returns a new Func with one partial
  sum for each `r.x`, which it calls `u`. That is a pure Var, so it can be a GPU loop with no
  atomics. The update of `f` is left to add up the partial sums.
task: |
  Sum the image with at most one atomic for every 32 pixels, and still use at least 128 work-items.
hint: |
  Give the new Func `compute_root()`, and `gpu_tile(u, ui, 64)` on both its definition and its
  `update()`. In the update of `total`, only `r.x` remains.
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  RDom r(0, input.width(), 0, input.height(), "r");
  Var u("u"), ui("ui");
  RVar xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func total("total");
  total() = 0;
  total() += cast<int>(input(r.x, r.y));
start:
  schedule: |
    // The schedule.
    total.gpu_single_thread();
    total.update().atomic().gpu_tile(r.x, r.y, xi, yi, 16, 16);
solution:
  schedule: |
    // The schedule.
    Func columns = total.update().rfactor(r.x, u);
    columns.compute_root().gpu_tile(u, ui, 64);
    columns.update().gpu_tile(u, ui, 64);
    total.gpu_single_thread();
    total.update().atomic().gpu_tile(r.x, xi, 64);
  why: |
    Each work-item sums a column, so its neighbours read neighbouring pixels, and there is one
    atomic for a column. With floats, regrouping would change the rounding a little.
inputs: { input: [128, 48] }
outputs: { total: [] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: atomics, per: input, atMost: 0.03125 }
  - { measure: workItems, atLeast: 128 }
