// Kernels whose work-items cooperate through barriers and local memory.

#define TILE 16

// launch 2x3 of 32x10
__kernel __attribute__((reqd_work_group_size(32, 10, 1)))
void box_blur(__global const ushort *restrict input, __global ushort *restrict output, int width) {
  __local uint rows[10][32];
  const int xi = get_local_id(0), yi = get_local_id(1);
  const int x = min((int)get_group_id(0) * 32, width - 32) + xi;
  const int y = (int)get_group_id(1) * 8 + yi;
  const int row = clamp(y - 1, 0, 23) * width;
  rows[yi][xi] = (uint)input[row + clamp(x - 1, 0, width - 1)] + input[row + x] +
                 input[row + clamp(x + 1, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (yi < 8) {
    output[y * width + x] = (ushort)((rows[yi][xi] + rows[yi + 1][xi] + rows[yi + 2][xi]) / 9);
  }
}

// launch 3x3 of 16x16
kernel void tiled_product(global const float *a, global const float *b, global float *c, int n) {
  local float left[TILE][TILE], right[TILE][TILE + 1];
  size_t col = get_global_id(0), row = get_global_id(1);
  size_t i = get_local_id(1), j = get_local_id(0);
  float sum = 0;
  for (int base = 0; base < n; base += TILE) {
    left[i][j] = row < n && base + j < n ? a[row * n + base + j] : 0;
    right[i][j] = col < n && base + i < n ? b[(base + i) * n + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < TILE; ++k) sum = mad(left[i][k], right[k][j], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row >= n || col >= n) return;
  c[row * n + col] = sum;
}

// launch 3 of 1024
kernel void tree_sum(global const uint *in, global uint *out, local uint *scratch) {
  const uint id = get_local_id(0);
  scratch[id] = in[get_global_id(0)];
  for (uint span = get_local_size(0) / 2; span > 0; span >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < span) scratch[id] += scratch[id + span];
  }
  if (!id) out[get_group_id(0)] = *scratch;
}

// launch 2 of 301
kernel void ping_pong_scan(global const uint *in, global uint *out, local uint *a, local uint *b) {
  int id = get_local_id(0), distance = 1;
  a[id] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  do {
    b[id] = a[id] + (id >= distance ? a[id - distance] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint *swap = a;
    a = b, b = swap;
  } while ((distance *= 2) < get_local_size(0));
  out[get_global_id(0)] = a[id];
}

float group_max(float mine, local float *scratch) {
  int id = get_local_id(0);
  scratch[id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  float best = -INFINITY;
  for (int i = 0; i < get_local_size(0); i++) best = fmax(best, scratch[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id % 2) return best;
  return best + 1;
}

// launch 2 of 260
kernel void barriers_in_helpers(global float *data) {
  local float scratch[260];
  float own[3];
  for (int i = 0; i < 3; i++) own[i] = data[3 * get_global_id(0) + i];
  float spread = group_max(own[0], scratch) + group_max(-group_max(own[1], scratch), scratch);
  vstore3(vload3(0, own) * spread, get_global_id(0), data);
}

// launch 4 of 64
kernel void bitonic_sort(global short *keys) {
  local short shared[64];
  const uint id = get_local_id(0);
  keys += get_group_id(0) * 64;
  shared[id] = keys[id];
  for (uint size = 2; size <= 64; size <<= 1)
    for (uint stride = size / 2; stride; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint partner = id ^ stride;
      if (partner < id) continue;
      short mine = shared[id], theirs = shared[partner];
      if ((mine > theirs) == !(id & size)) {
        shared[id] = theirs;
        shared[partner] = mine;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[id] = shared[id];
}

// launch 3 of 32
kernel void until_settled(global const uchar *in, global uchar *out) {
  local uchar level[32];
  local int changed;
  int id = get_local_id(0);
  level[id] = in[get_global_id(0)];
  while (true) {
    if (id == 0) changed = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int next = max((int)level[id], level[(id + 1) % 32] - 9);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (next != level[id]) {
      level[id] = next;
      atomic_or(&changed, 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    bool is_done = !changed;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_done) break;
  }
  out[get_global_id(0)] = level[id];
}

// launch 6 of 16
kernel void branches_by_group(global const int *in, global int *out) {
  local int shared[16];
  int id = get_local_id(0), group = get_group_id(0), result = 0;
  if (group == 5) return;
  shared[id] = in[get_global_id(0)];
  if (in[group] & 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    result = shared[15 - id];
  } else {
    barrier(CLK_LOCAL_MEM_FENCE);
    result = shared[id ^ 1];
  }
  out[get_global_id(0)] = result;
}

// launch 4 of 8
kernel void switch_by_group(global uint *data) {
  uint id = get_global_id(0), result = 1;
  switch (get_group_id(0)) {
    case 0:
      data[id] += 5;
      barrier(CLK_GLOBAL_MEM_FENCE);
    case 1:
      result = data[id ^ 7];
      break;
    default:
      result = 7;
  }
  data[100 + id] = result;
}

// launch 2x2 of 32x32
kernel void transpose_bytes(global const uchar *in, global uchar *out) {
  local uchar tile[32][33];
  local uchar(*rows)[33] = tile;
  int2 at = (int2)(get_local_id(0), get_local_id(1));
  int2 origin = 32 * (int2)(get_group_id(0), get_group_id(1));
  uchar history[2] = {at.x, at.y};
  uchar *kept = history;
  rows[at.y][at.x] = in[(origin.y + at.y) * 64 + origin.x + at.x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(origin.x + at.y) * 64 + origin.y + at.x] = tile[kept[0]][kept[1]];
}

// launch 5 of 64
kernel void more_local_memory_than_webgpu_has(global const int *in, global int *out) {
  local int big[20000];
  local short small[64];
  for (int i = get_local_id(0); i < 20000; i += 64) big[i] = in[i % 8000] ^ get_group_id(0);
  small[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = big[19999 - 301 * get_local_id(0)] ^ small[63 - get_local_id(0)];
}

// launch 2 of 4x4x2
kernel void copies_in_groups(global const float4 *in, global float *out, local float4 *tile) {
  event_t done = async_work_group_copy(tile, in + 50 * get_group_id(0), 50, 0);
  wait_group_events(1, &done);
  uint id = 0;
  for (int axis = 3; axis >= 0; axis--) id = id * get_local_size(axis) + get_local_id(axis);
  out[get_group_id(0) * 32 + id] = dot(tile[id], tile[49 - id]);
}
