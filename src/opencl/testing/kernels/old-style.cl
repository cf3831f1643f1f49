// Kernels as they come from ports of older C: jumps, half-precision storage and rarer built-ins.

// launch 4 of 32
kernel void search(global const uchar *in, global int *out) {
  int i = get_global_id(0), row, column;
  for (row = 0; row < 8; row++)
    for (column = 0; column < 8; column++) {
      if (in[64 * i + 8 * row + column] == 1) goto found;
      if (column > row) goto next_row;
      if (0) continue;
    next_row:;
    }
  out[i] = -1;
  goto done;
found:
  out[i] = row * 8 + column;
done:
  out[i] *= 3;
}

// launch 4 of 32
kernel void jump_to_barrier(global const uint *in, global uint *out, int n) {
  local uint tile[32];
  const int l = get_local_id(0);
  tile[l] = 0;
  if (get_global_id(0) >= n) goto meet;
  uint history[2] = {in[l], 1};
again:
  history[0] = history[0] / 3;
  history[1]++;
  if (history[0] > 100) goto again;
  tile[l] = history[0] + history[1];
meet:
  barrier(CLK_LOCAL_MEM_FENCE);
  history[1] = tile[31 - l];
  out[get_global_id(0)] = history[1];
}

uint machine(uint state) {
  uint steps = 0;
  for (int round = 0; round < 6; round++) {
  first:
    steps += 1;
    if (state % 7 == 0) goto skip;
  second:
    state = state / 2 + round;
    switch (state % 5) {
      case 0: steps += 10; if (steps < 90) goto first; break;
      case 1: continue;
      case 2: if (++steps < 50) goto second;
    }
    if (state % 11 == 3) break;
    if (state % 3 == 0 && steps < 70) goto first;
    if (state % 13 == 0) goto out;
  skip:
    steps += 100;
  }
  steps ^= 5;
out:
  return steps + state;
}

// launch 8 of 32
kernel void tangled(global const uint *in, global uint *out) {
  out[get_global_id(0)] = machine(in[get_global_id(0)]);
}

// launch 2 of 32
kernel void barrier_in_goto_loop(global int *data) {
  local int sums[32];
  int l = get_local_id(0), width = 16;
  sums[l] = data[get_global_id(0)] >> 8;
halve:
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l < width) sums[l] += sums[l + width];
  if (width /= 2) goto halve;
  if (l == 0) data[get_global_id(0)] = sums[0];
}

// launch 8 of 64
kernel void widen_halfs(global const ushort *in, global float *out) {
  const size_t i = get_global_id(0);
  global const half *halfs = (global const half *)in;
  ushort own = in[i] & 0x7bff;
  vstore4(vload_half4(i, halfs), i, out);
  vstore3(vloada_half3(i, halfs), i, out + 2048);
  out[4096 + i] = vload_half(0, (half *)&own);
}

// launch 8 of 64
kernel void narrow_to_halfs(global const int *in, global ushort *out) {
  const size_t i = get_global_id(0);
  global half *halfs = (global half *)out;
  const float value = ldexp((float)(in[i] >> 12), (int)(i % 48) - 44);
  vstore_half(value, i, halfs);
  vstore_half_rtz(value, i, halfs + 512);
  vstore_half2_rtp((float2)(value, -value), i, &halfs[1024]);
  vstore_half2_rtn((float2)(value, -value), i, &halfs[2048]);
}

// launch 4 of 32
kernel void permute(global const uint *in, global uint *out) {
  const size_t i = get_global_id(0);
  const uint4 a = vload4(i, in), b = vload4(i + 1, in);
  vstore4(shuffle(a, b), 3 * i, out);
  vstore8(shuffle2(a, b, (uint8)(b.wzyx, a)), 0, out + 12 * i + 4);
}

// launch 4 of 16
kernel void gather_columns(global const int *in, global int *out) {
  local int column[40];
  event_t copied = async_work_group_strided_copy(column, in + get_group_id(0), 40, 7, 0);
  wait_group_events(1, &copied);
  copied = async_work_group_strided_copy(out + get_group_id(0), column, 40, 5, 0);
  wait_group_events(1, &copied);
}

// launch 4 of 32
kernel void rare_math(global const float *in, global int *out) {
  const int i = get_global_id(0);
  const float x = in[i] / 4 + 0.015625f;
  int quotient, sign;
  out[4 * i] = 8 * remquo(in[i], 0.75f, &quotient) + 100 * (quotient % 8);
  out[4 * i + 1] = rint(64 * lgamma_r(x, &sign)) * sign;
  out[4 * i + 2] = rint(16 * tgamma(x));
}

constant char DIGITS[] = "0123456789abcdef";
constant float4 TAPS[] = {(float4)(1, 3, 3, 1) / 8, -(float4)(0.5f)};

typedef struct {
  union {
    uint word;
    uchar4 bytes;
  };
  _Bool is_aligned;
} Packet;

// launch 4 of 32
kernel void habits_from_c(global const uint *in, global int *out) {
  const int i = get_global_id(0);
  Packet packet = {{in[i]}, (uintptr_t)(in + i) % 16 == 0};
  switch (packet.bytes.x & 1) {
    int digit;
    case 0:
      digit = DIGITS[packet.word >> 28] + sizeof DIGITS;
      out[i] = digit;
      break;
    default:
      out[i] = 16 * dot(TAPS[packet.is_aligned], convert_float4(packet.bytes));
  }
  if (__builtin_expect((size_t)in != (size_t)out && (size_t)in, 1)) {
    out[i] += (ulong)&in[i] - (ulong)in;
  }
}
