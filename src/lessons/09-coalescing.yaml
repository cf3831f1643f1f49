version: 1
title: Coalescing
text: |
  Global memory is read and written in aligned segments, here of 128 bytes. When a warp accesses it,
  the hardware makes one **transaction** for each segment that the warp's 32 addresses touch.

  If neighbouring work-items use neighbouring floats, one transaction serves the whole warp: the
  access is **coalesced**. If each is in another row, it takes 32, and most of every segment is
  thrown away.

  In a buffer, `x` is the dimension whose neighbours are adjacent. In a group, a warp runs along
  the innermost thread loop. Make the two agree.
task: |
  These warps run down the columns. With a load and a store for each pixel, the best possible is
  2 ÷ 32 transactions for a pixel. Reach it.
hint: |
  The first Var given to `gpu_tile` becomes the innermost loop. A warp fills a segment only if the
  tile is at least 32 wide.
algorithm: |
  ImageParam input(Float(32), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func doubled("doubled");
  doubled(x, y) = 2 * input(x, y);
start:
  schedule: |
    // The schedule.
    doubled.gpu_tile(y, x, yi, xi, 32, 8);
solution:
  schedule: |
    // The schedule.
    doubled.gpu_tile(x, y, xi, yi, 32, 8);
  why: |
    The kernel makes the same loads and stores, in a thirty-second of the transactions. Only which
    work-item takes which pixel has changed. The [Kernel card](#panel/Kernel%20card) counts
    transactions for each line.
inputs: { input: [64, 64] }
outputs: { doubled: [64, 64] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: globalTransactions, per: doubled, atMost: 0.0625 }
