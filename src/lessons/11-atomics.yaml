version: 1
title: Reductions and atomics
text: |
  A **reduction** folds many values into few. In Halide it is an **update** over an `RDom`, and each
  update has a schedule of its own, reached with `update()`.

  `counts(bin) += 1` is a load, an addition and a store. If two work-items do it to one bin at once,
  both load the old count, and one vote is lost. So a loop over an `RDom` that may race is refused
  as a GPU loop.

  An **atomic** operation does all three steps as one. `atomic()` asks for that, and then the loop
  may run in any order.
task: |
  One work-item counts this whole histogram. Give each pixel its own. Try it without `atomic()`
  first, and read the refusal.
hint: |
  Call `atomic()` before the GPU directive. `gpu_tile` takes `r.x` and `r.y` as it takes Vars, with
  `RVar`s for the inner loops.
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var bin("bin"), bi("bi");
  RDom r(0, input.width(), 0, input.height(), "r");
  RVar xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func counts("counts");
  counts(bin) = 0;
  counts(cast<int>(input(r.x, r.y)) / 4) += 1;
start:
  schedule: |
    // The schedule.
    counts.gpu_tile(bin, bi, 64);
    counts.update().gpu_single_thread();
solution:
  schedule: |
    // The schedule.
    counts.gpu_tile(bin, bi, 64);
    counts.update().atomic().gpu_tile(r.x, r.y, xi, yi, 16, 16);
  why: |
    The loops are gone, and the addition is an atomic one. Clearing the bins is a launch of its
    own, because nothing can make the groups of one launch wait for each other.
inputs: { input: [64, 48] }
outputs: { counts: [64] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: workItems, per: input, atLeast: 1 }
  - { measure: atomics, per: input, atLeast: 1 }
