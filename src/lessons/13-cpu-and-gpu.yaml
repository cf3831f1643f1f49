version: 1
title: Sharing work between CPU and GPU
text: |
  A GPU is fast only when thousands of work-items share the work. One work-item alone is much slower
  than a CPU core. So a stage that is short and **serial**, where each step needs the one before,
  suits the host, provided that little has to cross the bus for it.

  Histogram equalisation has both kinds. Counting the pixels and looking them up are wide. The
  running total between them is a chain of 256 steps.

  The two processors can also share one wide stage, each taking some of the rows at the same time.
  After the exercise, switch on *Hybrid* under *Options*, and slide the GPU's share.
task: |
  Everything here runs on the device, the running total in a single work-item. Leave no launch that
  narrow, and let nothing as large as the image cross the bus but the input and the output.
hint: |
  A stage with `compute_root()` and no GPU directive runs on the host. Only `below` should.
panes: [Loop nest]
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi"), v("v"), vi("vi");
  RDom r(0, input.width(), 0, input.height(), "r"), k(1, 255, "k");
  RVar rx("rx"), ry("ry");

  // The algorithm. Leave it as it is.
  Func counts("counts"), below("below"), even("even");
  counts(v) = 0;
  counts(cast<int>(input(r.x, r.y))) += 1;
  below(v) = 0;
  below(k) = below(k - 1) + counts(k - 1);
  Expr pixels = input.width() * input.height();
  even(x, y) = cast<uint8_t>(below(input(x, y)) * 255 / pixels);
start:
  schedule: |
    // The schedule.
    counts.compute_root().gpu_tile(v, vi, 64);
    counts.update().atomic().gpu_tile(r.x, r.y, rx, ry, 16, 16);
    below.compute_root().gpu_tile(v, vi, 64);
    below.update().gpu_single_thread();
    even.gpu_tile(x, y, xi, yi, 16, 16);
solution:
  schedule: |
    // The schedule.
    counts.compute_root().gpu_tile(v, vi, 64);
    counts.update().atomic().gpu_tile(r.x, r.y, rx, ry, 16, 16);
    below.compute_root();
    even.gpu_tile(x, y, xi, yi, 16, 16);
  why: |
    A kilobyte goes to the host and a kilobyte comes back, whatever the size of the image. The host
    also has to wait for the counts, so on a real device, time both ways before you choose.
inputs: { input: [96, 64] }
outputs: { even: [96, 64] }
goals:
  - { measure: hostStages, atMost: 1 }
  - { measure: smallestLaunch, atLeast: 64 }
  - { measure: bytesCopied, per: even, atMost: 2.5 }
