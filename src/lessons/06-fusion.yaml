version: 1
title: Fusion or separate kernels
text: |
  A stage with its own kernel writes all its values to the device's **global memory**, and the next
  kernel reads them back. That costs a launch and a round trip.

  Inlining **fuses** a stage into its consumer's kernel, and the value stays in a register. But an
  inlined stage is computed again at each place that reads it.

  So look at how a stage is read. If each value is read once, fusing is free. If a **stencil** reads
  each value five times, fusing does the stage's work, loads included, five times.
task: |
  Three kernels make just over 12 global loads for a pixel, and a single kernel makes twice as
  many. Fuse only where it pays.
hint: |
  `down` reads five values of `across`, and `detail` reads one value of `down`. To inline a stage,
  delete its schedule.
panes: [Loop nest]
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");
  Func in = BoundaryConditions::repeat_edge(input);

  // The algorithm. Leave it as it is.
  Func across("across"), down("down"), detail("detail");
  across(x, y) = cast<int>(in(x - 2, y)) + in(x - 1, y) + in(x, y) +
                 in(x + 1, y) + in(x + 2, y);
  down(x, y) = across(x, y - 2) + across(x, y - 1) + across(x, y) +
               across(x, y + 1) + across(x, y + 2);
  detail(x, y) = in(x, y) - down(x, y) / 25;
start:
  schedule: |
    // The schedule.
    across.compute_root().gpu_tile(x, y, xi, yi, 32, 4);
    down.compute_root().gpu_tile(x, y, xi, yi, 32, 4);
    detail.gpu_tile(x, y, xi, yi, 32, 4);
solution:
  schedule: |
    // The schedule.
    across.compute_root().gpu_tile(x, y, xi, yi, 32, 4);
    detail.gpu_tile(x, y, xi, yi, 32, 4);
  why: |
    Inlining `down` saves a launch, a store and a load, and repeats nothing. Inlining `across` too
    would turn 5 + 5 loads into 5 × 5. The next lesson fuses a stencil without that cost.
inputs: { input: [64, 64] }
outputs: { detail: [64, 64] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: launches, atMost: 2 }
  - { measure: globalLoads, per: detail, atMost: 12 }
