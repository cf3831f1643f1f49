version: 1
title: Local memory
text: |
  Each work-group has some tens of kilobytes of **local memory** (CUDA calls it *shared*). It is on
  the chip and much faster than global memory, and all the group's work-items see it.

  In a 3×3 blur, nine work-items each load the same pixel. Instead, the group can load its tile
  once, together with a **halo** of one pixel around it, and then read the copy.

  `f.compute_at(g, x)`, where `x` is the innermost block loop of `g`, puts the part of `f` that one
  group needs in local memory. `f.gpu_threads(x, y)` shares out the work of filling it.
task: |
  Bring the blur from 9 global loads for a pixel down to 1.3, and keep it exact.
hint: |
  Compute `in` at the block loop of `blur`. Then count the halo: a tile of 8×8 loads 10×10 pixels,
  which is 1.56 for each.
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");
  Func edge = BoundaryConditions::repeat_edge(input);

  // The algorithm. Leave it as it is.
  Func in("in"), rows("rows"), blur("blur");
  in(x, y) = cast<int>(edge(x, y));
  rows(x, y) = in(x - 1, y) + in(x, y) + in(x + 1, y);
  blur(x, y) = (rows(x, y - 1) + rows(x, y) + rows(x, y + 1)) / 9;
start:
  schedule: |
    // The schedule.
    blur.gpu_tile(x, y, xi, yi, 8, 8);
solution:
  schedule: |
    // The schedule.
    blur.gpu_tile(x, y, xi, yi, 16, 16);
    in.compute_at(blur, x).gpu_threads(x, y);
  why: |
    A group loads 18×18 pixels to make 16×16, which is 1.27 for each. Larger tiles waste less on
    the halo, until they run out of work-items or of local memory.
    [Who computes what](#panel/Who%20computes%20what) draws each tile's halo.
inputs: { input: [64, 64] }
outputs: { blur: [64, 64] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: globalLoads, per: blur, atMost: 1.3 }
