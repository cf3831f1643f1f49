version: 1
title: Ragged edges
text: |
  All groups of a launch have one size, and an image is rarely a multiple of it. A split's **tail
  strategy** says what the last tile does.

  - `ShiftInwards`, the default, slides it back inside the image. It needs no guard, but the
    overlap is computed twice, and the image must be at least one tile large.
  - `GuardWithIf` lets it overhang, and the work-items outside do nothing. Any size works.
  - `RoundUp` lets it overhang and computes it all, so the buffer must have room for whole tiles.
task: |
  The image is 37×19, so tiles of 16×16 store each pixel more than twice on average. Keep groups of
  256 work-items, and store each pixel once.
hint: |
  `gpu_tile` takes a tail strategy as its last argument, such as `TailStrategy::GuardWithIf`.
algorithm: |
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func capped("capped");
  capped(x, y) = min(input(x, y), 200);
start:
  schedule: |
    // The schedule.
    capped.gpu_tile(x, y, xi, yi, 16, 16);
solution:
  schedule: |
    // The schedule.
    capped.gpu_tile(x, y, xi, yi, 16, 16, TailStrategy::GuardWithIf);
  why: |
    An `if` has replaced the `min` that shifted the tile. As many work-items start as before, but those outside the image
    are idle. On a large image either cost is small; the guard matters most where doing a pixel
    twice would be wrong, as in `f(x) += 1`.
inputs: { input: [37, 19] }
outputs: { capped: [37, 19] }
goals:
  - { measure: smallestGroup, atLeast: 256, atMost: 256 }
  - { measure: globalStores, per: capped, atMost: 1 }
