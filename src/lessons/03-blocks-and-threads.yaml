version: 1
title: Blocks and threads
text: |
  A launch has two levels. Work-items form **work-groups**, and the groups form a grid. Halide uses
  CUDA's words for them: a group is a **block**, and a work-item is a **thread**.

  The device hands whole groups to its cores, in any order. A core runs a group's work-items in
  step, typically 32 at a time: a **warp**. So a group of one work-item leaves 31 of a warp's 32
  lanes empty. Groups of 64 to 256 suit most devices.

  `gpu_blocks(v)` spreads the loop over `v` across groups, and `gpu_threads(v)` across the
  work-items of a group. `gpu_tile` is short for a `tile` and these two.
task: |
  Here each row is a group, whose only work-item loops over the whole row. Give each pixel its own
  work-item, in groups of 64 to 256. Try it without `gpu_tile`.
hint: |
  `split(x, xo, xi, 64)` makes two loops of `x`. The outer one, `xo`, can join `y` in `gpu_blocks`.
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xo("xo"), xi("xi");

  // The algorithm. Leave it as it is.
  Func darker("darker");
  darker(x, y) = input(x, y) / 2;
start:
  schedule: |
    // The schedule.
    darker.gpu_blocks(y);
solution:
  schedule: |
    // The schedule.
    darker.split(x, xo, xi, 64)
        .gpu_blocks(xo, y)
        .gpu_threads(xi);
  why: |
    The kernel has no loop left. `xo` and `y` come from `get_group_id`, and `xi` from
    `get_local_id`.
inputs: { input: [256, 16] }
outputs: { darker: [256, 16] }
goals:
  - { measure: launches, atMost: 1 }
  - { measure: workItems, per: darker, atLeast: 1 }
  - { measure: smallestGroup, atLeast: 64, atMost: 256 }
