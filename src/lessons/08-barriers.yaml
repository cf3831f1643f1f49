version: 1
title: Barriers
text: |
  The warps of a group run at their own pace. If one work-item reads what another writes, and nothing
  orders the two, the result depends on timing. That is a **data race**, and it can pass every test
  on one GPU and fail on the next.

  `barrier(CLK_LOCAL_MEM_FENCE)` holds each work-item until the whole group has arrived. What they
  wrote to local memory before it, all can read after it.

  **Every** work-item of the group must reach the barrier. One that stands under an `if` which only
  some take may hang the device. The simulator reports both mistakes, and names the work-items.
task: |
  This time, edit the *Kernels* pane. The kernel there was written by hand, and has a race. Mend it,
  and still load each input about once.
hint: |
  Work-item 0 reads `tile[1]`, which work-item 1 writes. Work-item 64 only loads, but it must reach
  the barrier too.
algorithm: |
  ImageParam input(Int(32), 1, "input");
  Var x("x"), xi("xi");

  // The algorithm. Leave it as it is.
  Func tile("tile"), change("change");
  tile(x) = input(x);
  change(x) = tile(x + 1) ^ tile(x);
start:
  schedule: |
    // The schedule, which sets the size of the launch.
    change.gpu_tile(x, xi, 64);
    tile.compute_at(change, x).gpu_threads(x);
  kernels: |
    __kernel void compute_change(__global const int *input, int input_offset,
        __global int *change, int change_offset, int min_x, int width) {
      __local int tile[65];  // 65 work-items fill it, and 64 of them use it
      const int xi = get_local_id(0), group = get_group_id(0);
      const int x = min_x + min(group * 64, width - 64) + xi;
      tile[xi] = input[input_offset + x];
      if (xi < 64) {
        change[change_offset + x] = tile[xi + 1] ^ tile[xi];
      }
    }
solution:
  kernels: |
    __kernel void compute_change(__global const int *input, int input_offset,
        __global int *change, int change_offset, int min_x, int width) {
      __local int tile[65];  // 65 work-items fill it, and 64 of them use it
      const int xi = get_local_id(0), group = get_group_id(0);
      const int x = min_x + min(group * 64, width - 64) + xi;
      tile[xi] = input[input_offset + x];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (xi < 64) {
        change[change_offset + x] = tile[xi + 1] ^ tile[xi];
      }
    }
  why: |
    The barrier stands between the writes and the reads, and outside the `if`. Lowering places
    barriers by the same rule: guard the work, never the barrier.
inputs: { input: [257] }
outputs: { change: [256] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: globalLoads, per: input, atMost: 1.1 }
