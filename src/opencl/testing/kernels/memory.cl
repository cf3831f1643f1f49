// Kernels that use pointers, structs, tables and atomics.

typedef struct {
  uchar flags;
  short level;
  int2 place;
  ulong serial;
} Record;

typedef struct Node {
  int value;
  struct Node *next;
} Node;

struct Colour {
  uchar r, g, b;
};

union Bits {
  float real;
  uint word;
  uchar bytes[4];
};

enum Mode { SKIP, ADD = 4, SUBTRACT };

__constant int SOBEL[3][3] = {{-1, 0, 1}, {-2, 0, 2}, -1, 0, 1};
__constant float4 WEIGHTS[] = {(float4)(0.5f), (float4)(1, 2, 3, 4), {0.25f, 0, -1, 8}};
constant struct Colour PALETTE[4] = {{255, 0, 0}, [2] = {.g = 7, 9}};
constant uint COUNT = sizeof PALETTE / sizeof PALETTE[0];

static inline Record promote(Record record, short by) {
  record.level ^= by;
  record.place = record.place.yx;
  record.serial *= 3;
  return record;
}

// launch 4 of 32
kernel void structs_by_value(global Record *records, short by) {
  global Record *mine = &records[get_global_id(0)];
  Record changed = promote(*mine, by);
  mine->flags = promote(changed, 1).level + sizeof(Record);
  mine->level = changed.level;
  mine->place.y = changed.place.y;
  mine->serial = changed.serial;
}

// launch 4 of 32
kernel void palette(global const uchar *in, global struct Colour *out) {
  size_t i = get_global_id(0);
  out[i] = in[i] & 8 ? PALETTE[in[i] % COUNT] : (struct Colour){in[i], .b = 3};
}

// launch 4 of 32
kernel void unions(global const float *in, global uint *out) {
  union Bits bits = {in[get_global_id(0)]};
  bits.bytes[0] = bits.bytes[3];
  out[get_global_id(0)] = bits.word;
}

// launch 2 of 32
kernel void linked_list(global const short *in, global int *out) {
  Node nodes[5], *head = NULL;
  for (Node *node = nodes; node != nodes + 5; node++) {
    *node = (Node){*(in++ + get_global_id(0)), 0};
    Node **link = &head;
    while (*link && (*link)->value < node->value) link = &(*link)->next;
    node->next = *link;
    *link = node;
  }
  out += 5 * get_global_id(0);
  for (; head; head = head->next) *out++ = head->value * 8 + (head - nodes);
}

int apply(constant int *row, global const char *pixels) {
  return row[0] * pixels[-1] + row[1] * *pixels + 2 [row] * pixels[1];
}

// launch 2x2 of 8x8
kernel void constant_tables(global const char *in, constant float *gains, global float4 *out) {
  constant int offsets[3] = {-20, 0, 20};
  int at = (get_global_id(1) + 1) * 20 + get_global_id(0) + 1, sum = 0;
  for (int i = 0; i < 3; i++) sum += apply(SOBEL[i], in + at + offsets[i]);
  out[at] = WEIGHTS[at % 3] * gains[at] + (float)sum;
}

// launch 4 of 32
kernel void casts(global uchar *bytes, global void *raw) {
  size_t i = get_global_id(0);
  global ulong *wide = (global ulong *)bytes + i;
  global ushort2 *pairs = raw;
  pairs[i].y = ((global ushort *)wide)[3];
  *wide = *wide >> 12 | (ulong)((global uchar4 *)wide)->z << 56;
  (i % 2 ? bytes + 4000 : (global uchar *)raw + 4000)[i]--;
}

void order(float *low, float *high) {
  if (*low > *high) {
    const float was = *low;
    *low = *high;
    *high = was;
  }
}

// launch 4 of 32
kernel void median(global const float *in, global float *out, float bias) {
  float window[3][3] = {{0}}, last = in[0];
  for (int i = 0; i < 8; i++) window[i / 3][i % 3] = in[get_global_id(0) + i];
  float *flat = &window[0][0];
  for (int pass = 0; pass < 9; pass++)
    for (int i = 1; i < 9 - pass; i++) order(flat + i - 1, &flat[i]);
  order(&bias, &last);
  out[get_global_id(0)] = window[1][1] + bias - 2 * last;
}

// launch 8 of 128
kernel void histogram(global const uchar *in, global uint *bins) {
  local uint counts[16];
  if (get_local_id(0) < 16) counts[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < 5000; i += get_global_size(0)) atomic_inc(counts + (in[i] >> 4));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 16) atomic_add(&bins[get_local_id(0)], counts[get_local_id(0)]);
}

// launch 4 of 64
kernel void every_atomic(global const int *in, volatile global int *s, volatile global uint *u) {
  int i = get_global_id(0), v = in[i];
  atomic_min(s, v);
  atomic_max(s + 1, v);
  atomic_min(u, v);
  atomic_max(u + 1, v);
  atomic_sub(u + 2, v);
  atom_xor(u + 3, (uint)v);
  atomic_and(u + 4, ~(1u << i % 7));
  atomic_dec(u + 5);
  u[300 + i] = atomic_xchg(u + 10 + i, v);
  s[300 + i] = atomic_cmpxchg(s + 10 + i, i % 2 ? s[10 + i] : 12345, v);
}

// launch 4 of 64
kernel void float_atomics(global const float *in, global float *sums) {
  volatile __global uint *cell = (volatile __global uint *)&sums[get_global_id(0) % 3];
  uint seen = atomic_add(cell, 0), expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, as_uint(as_float(expected) + in[get_global_id(0)]));
  } while (seen != expected);
}

// launch 2 of 32
kernel void thirteen_buffers(global char *a, global uchar *b, global short *c, global ushort *d,
                             global int *e, global uint *f, global long *g, global ulong *h,
                             global float *i, global char *j, global short *k, global int *l,
                             global long *m, char small, ulong large) {
  size_t n = get_global_id(0);
  m[n] = (ulong)a[n] + b[n] + c[n] + d[n] + e[n] + f[n] + g[n] + h[n] * large + (long)i[n];
  j[n] -= small;
  k[n] = l[n]++ & 1 ? ADD : SUBTRACT;
}

// launch 70001x2 of 1
kernel void more_groups_than_one_dispatch(global uint *sums) {
  atomic_add(&sums[get_group_id(0) % 1000], get_group_id(0) * (get_group_id(1) + get_num_groups(0)));
}
