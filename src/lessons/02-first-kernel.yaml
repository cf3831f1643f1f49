version: 1
title: The first kernel
text: |
  A GPU is a second processor, the **device**, with its own memory. Your program runs on the
  **host**, and asks the device to run a function called a **kernel**.

  A kernel is the body of a loop, without the loop. One **launch** runs that body for every
  iteration at once, each in its own **work-item**. A work-item asks for its number, and works out
  from it which pixel is its own.

  To **offload** a stage, the host copies its inputs to the device, launches the kernel, and copies
  the result back. The schedule only names the loops; the rest is written for you.
task: |
  Offload `negative`, with a work-item for each pixel. Then find the launch in *Host code*, and the
  subtraction in *Kernels*.
hint: |
  `f.gpu_tile(x, y, xi, yi, 16, 16)` cuts `f` into tiles of 16×16, and gives every point of every
  tile a work-item.
panes: [Host code, Kernels]
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func negative("negative");
  negative(x, y) = 255 - input(x, y);
start:
  schedule: |
    // The schedule. Write yours here.
solution:
  schedule: |
    // The schedule.
    negative.gpu_tile(x, y, xi, yi, 16, 16);
  why: |
    Both loops have left the host. `clEnqueueNDRangeKernel` stands in their place, and the kernel
    gets `x` and `y` from its work-item's numbers.
inputs: { input: [64, 48] }
outputs: { negative: [64, 48] }
goals:
  - { measure: launches, atLeast: 1, atMost: 1 }
  - { measure: workItems, per: negative, atLeast: 1 }
