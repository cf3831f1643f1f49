// Kernels that use the preprocessor, every statement, vectors and the built-in functions.

#pragma OPENCL FP_CONTRACT OFF

#define GLUE(a, b) a##b
#define VECTOR(type, lanes) GLUE(type, lanes)
#define LANES 8
#define FIRST(head, ...) (head)
#define SWAP(type, a, b) \
  do {                   \
    type held = (a);     \
    (a) = (b);           \
    (b) = held;          \
  } while (0)

#if defined(LANES) && LANES > 4 && !defined UNSET
typedef VECTOR(short, LANES) Samples;
#elif LANES
#error Too few lanes.
#endif

unsigned long int mix_bits(ulong);

// launch 2 of 32
kernel void macros(global short *data) {
  Samples s = VECTOR(vload, LANES)(get_global_id(0), data);
  SWAP(short4, s.lo, s.odd);
  s.s70 += (short)FIRST('a', 2, 3);
  vstore8(s, get_global_id(0), data);
}

// launch 2 of 32
kernel void hashes(global ulong *data, global long *quotients) {
  size_t i = get_global_id(0);
  long divisor = (long)mix_bits(i) >> i | 2;
  quotients[i] = quotients[i] / (divisor & ~1L) - quotients[i] % 1000003;
  data[i] = mix_bits(data[i]) % (data[i + 64] | 1) + upsample((uint)i, 077u) + (i - 5 > 100);
}

ulong mix_bits(ulong z) {
  z = (z ^ z >> 30) * 0xd6e8feb86659fd93UL;
  return rotate(z, 17UL) ^ mul_hi(z, 0x123456789abcdefUL);
}

// launch 2 of 32
kernel void stack_machine(global const uchar *code, global uint *out) {
  uint stack[4] = {1, 2}, top = 1;
  for (int pc = 0; pc < 40; pc++) {
    switch (code[get_global_id(0) + pc] % 7) {
      case 0:
        top = (top + 1) % 4;
      case 1:;
        uint doubled = stack[top] * 2;
        stack[top] = doubled + 1;
        break;
      default:
        stack[top]--;
      case 2:
      case 3:
        if (pc % 2) continue;
        doubled = pc;
        for (;;)
          if (++doubled % 5 == 0) break;
        stack[top] ^= doubled;
    }
    stack[0] += top;
  }
  vstore4(vload4(0, stack), get_global_id(0), out);
}

int collatz(uint n) {
  int steps = 0;
  while (n != 1) n = n & 1 ? 3 * n + 1 : n / 2, steps++;
  return steps;
}

bool bump(int *counter) { return ++*counter % 2; }

// launch 2 of 32
kernel void order_of_evaluation(global int *out) {
  int i = get_global_id(0), calls = 0, a, b;
  out += 4 * i;
  *out++ = i > 0 ? collatz(i) : -1;
  *out++ = (i & 1 && bump(&calls)) || (i & 2 ? bump(&calls) : (calls += 10, false));
  a = b = calls--;
  uchar narrow = 250;
  *out++ = (narrow += i) + a * b;
  {
    int i = 3, size = sizeof(size);
    out[0] = i * size + calls;
  }
}

// launch 2 of 32
kernel void wide_vectors(global uchar16 *pixels, global int3 *triples) {
  size_t i = get_global_id(0);
  uchar16 p = pixels[i];
  ushort16 sum = convert_ushort16(p) * (ushort)3 + convert_ushort16(p.sfedcba9876543210);
  p = p > (uchar)100 ? convert_uchar16_sat(sum >> 1) : (uchar16)(p.hi, p.lo.even, p.s01, 1, 2) + p;
  p.hi.hi.x++;
  pixels[i] = p;
  int3 t = as_int4(p).wzy;
  t.xz = t.zx;
  vstore3(t ^ (int3)(any(t), all(t > 0), vec_step(t)), 0, (global int *)&triples[i]);
}

// launch 2 of 32
kernel void reinterpretation(global const ulong *in, global char8 *bytes, global ulong2 *pairs) {
  size_t i = get_global_id(0);
  bytes[i] = as_char8(in[i]) >> 1;
  short8 halves = (short8)(as_short4(in[i]), as_short(as_uchar8(in[i]).s36), -1, 0, 1);
  pairs[i] = as_ulong2(shuffle(halves, (ushort8)(7, 0, 6, 1, 5, 2, 4, 3)));
}

// launch 2 of 32
kernel void lanes_by_index(global int4 *data) {
  int i = get_global_id(0);
  int4 rows[2] = {data[i], data[i].abgr}, truth = (int4)(bool)(i % 3) + 2 * (int4)((bool)(i % 5));
  rows[i % 2][i % 4] = truth[i / 2 % 4];
  data[i] = (rows[0] ^ rows[1]) + ((truth & 1) == (bool)i);
}

// launch 2 of 32
kernel void geometry(global const float4 *in, global float4 *out) {
  size_t i = get_global_id(0);
  float4 a = in[i], b = in[i + 1], whole;
  int4 power;
  out += 6 * i;
  out[0] = (float4)(cross(a.xyz, b.xyz), dot(a, b));
  out[1] = mix(a, b, 0.25f) + clamp(a, -1.0f, 2.0f) + step(0.5f, b) + smoothstep(-4.0f, 4.0f, a);
  out[2] = fract(a, &whole);
  out[3] = frexp(b, &power) + whole;
  out[4] = ldexp(a, power) + modf(b, &whole);
  out[5] = remainder(a, 1.5f) + copysign(nextafter(fabs(a) + 1, b), b + 0.01f);
}

// launch 2 of 32
kernel void special_values(global const float *in, global int *out) {
  const float values[] = {NAN, INFINITY, -INFINITY, -0.0f, FLT_MAX, FLT_MIN, 0x1.8p1f, 1e-3};
  int i = get_global_id(0);
  float x = values[i % 8], y = values[i / 8];
  int classes = isnan(x) | isinf(x) << 1 | isfinite(x) << 2 | isnormal(x) << 3 | signbit(y + 1) * (i > 7) << 4;
  int order = (x != x) | (x != y) << 1 | (x < y) << 2 | (x >= y) << 3 | isunordered(x, y) << 4;
  out[3 * i] = classes | order << 8 | (fmax(x, y) == y) << 16 | !x << 17;
  out[3 * i + 1] = i % 8 ? convert_int_sat(x) : 0;
  out[3 * i + 2] = (int)(fabs(in[i]) * 8 * 61 / 61.0f);
}

// launch 2 of 32
kernel void constants_that_wgsl_rejects(global int *out, int n) {
  int table[2] = {n, 1}, i = get_global_id(0);
  out[i] = (INT_MIN + n) ^ (n << 33) ^ (uint)-1 ^ (1u << 31) ^ (get_local_size(0) - 33);
  if (n < 0) out[i] = n / 0 + table[2] + (int)log(0.0f) + clamp(n, 5, 1) + 1 % (int)(get_local_size(0) - 32);
  if (n < 0) printf("%d %f %s\n", i, 0.5, n ? "yes" : "no");
}

// launch 2 of 32
kernel void names_that_wgsl_claims(global uint *filter, uint select) {
  uint var = get_global_id(0), let = 2, _ = 3, __fn = 4, t1 = 5, args = 6, größe = 7, var_ = 8;
  filter[var] = select + let * _ + __fn * t1 + args * größe + var_;
}
