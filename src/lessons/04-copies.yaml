version: 1
title: What copies cost
text: |
  The host and a discrete GPU are joined by a bus that is typically tens of times slower than the
  GPU's own memory. For a simple kernel, the copies take far longer than the work.

  You never write a copy. One appears wherever a stage reads a buffer that was last written on the
  other side. So the placing of stages decides what crosses the bus, and a buffer that passes from
  one kernel to the next stays on the device.

  Each copy in *Host code* has a comment that says why it is there, and
  [Data flow](#panel/Data%20flow) draws them all.
task: |
  `squared` runs on the host, between two kernels, so two buffers of floats cross the bus. Copy
  nothing but the input and the output, a byte each for a pixel.
hint: |
  A stage with `compute_root()` and no GPU loop runs on the host. Schedule `squared` like its
  neighbours.
panes: [Host code]
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func unit("unit"), squared("squared"), dim("dim");
  unit(x, y) = input(x, y) / 256.0f;
  squared(x, y) = unit(x, y) * unit(x, y);
  dim(x, y) = cast<uint8_t>(squared(x, y) * 256);
start:
  schedule: |
    // The schedule.
    unit.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
    squared.compute_root();
    dim.gpu_tile(x, y, xi, yi, 16, 8);
solution:
  schedule: |
    // The schedule.
    unit.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
    squared.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
    dim.gpu_tile(x, y, xi, yi, 16, 8);
  why: |
    `unit` and `squared` now exist only on the device, and a fifth of the bytes cross the bus. A
    stage can be worth offloading just because its neighbours are there.
inputs: { input: [64, 48] }
outputs: { dim: [64, 48] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: bytesCopied, per: dim, atMost: 2 }
