version: 1
title: Bank conflicts
text: |
  A transpose reads rows and writes columns, so one side would be scattered. The cure is to turn each
  tile round in local memory, which has no segments. It has **banks** instead.

  There are 32 banks, and consecutive 4-byte words lie in consecutive ones. A bank serves one word
  at a time. If a warp asks one bank for several words, it has to wait for each in turn: a **bank
  conflict**.

  In `float tile[32][32]`, a row covers all the banks. A column lies wholly in one of them.
task: |
  Edit the *Kernels* pane. Its hand-written kernel reads columns of `tile`, in 32 passes each.
  Remove every conflict, and keep global memory coalesced.
hint: |
  `tile[r][c]` is word `32 * r + c`, in bank `c`. Which bank would it be in if the rows were one word
  longer?
algorithm: |
  ImageParam input(Float(32), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");

  // The algorithm. Leave it as it is.
  Func flipped("flipped");
  flipped(x, y) = input(y, x);
start:
  schedule: |
    // The schedule, which sets the size of the launch.
    flipped.gpu_tile(x, y, xi, yi, 32, 32);
  kernels: |
    __kernel void compute_flipped(
        __global const float *input, int input_offset, int input_stride,
        __global float *flipped, int flipped_offset, int flipped_stride,
        int min_x, int min_y, int width, int height) {
      __local float tile[32][32];
      const int xi = get_local_id(0), yi = get_local_id(1);
      const int gx = get_group_id(0), gy = get_group_id(1);
      const int x = min_x + min(gx * 32, width - 32);
      const int y = min_y + min(gy * 32, height - 32);
      const int from = (x + yi) * input_stride + y + xi;
      const int to = (y + yi) * flipped_stride + x + xi;

      tile[yi][xi] = input[input_offset + from];
      barrier(CLK_LOCAL_MEM_FENCE);
      flipped[flipped_offset + to] = tile[xi][yi];
    }
solution:
  kernels: |
    __kernel void compute_flipped(
        __global const float *input, int input_offset, int input_stride,
        __global float *flipped, int flipped_offset, int flipped_stride,
        int min_x, int min_y, int width, int height) {
      __local float tile[32][33];
      const int xi = get_local_id(0), yi = get_local_id(1);
      const int gx = get_group_id(0), gy = get_group_id(1);
      const int x = min_x + min(gx * 32, width - 32);
      const int y = min_y + min(gy * 32, height - 32);
      const int from = (x + yi) * input_stride + y + xi;
      const int to = (y + yi) * flipped_stride + x + xi;

      tile[yi][xi] = input[input_offset + from];
      barrier(CLK_LOCAL_MEM_FENCE);
      flipped[flipped_offset + to] = tile[xi][yi];
    }
  why: |
    With rows of 33 words, `tile[r][c]` is in bank `(r + c) % 32`, so both a row and a column cover
    all the banks. The padding costs 128 bytes for a group.
inputs: { input: [64, 64] }
outputs: { flipped: [64, 64] }
goals:
  - { measure: hostStages, atMost: 0 }
  - { measure: bankConflicts, atMost: 0 }
  - { measure: globalTransactions, per: flipped, atMost: 0.0625 }
