// 64-bit integers as pairs of words, low word first, and their conversions.

fn join_words(low: u32, high: u32) -> vec2u {
  return vec2u(low, high);
}

fn widen_u32(a: u32) -> vec2u {
  return vec2u(a, 0u);
}

fn widen_i32(a: i32) -> vec2u {
  return vec2u(u32(a), u32(a >> 31u));
}

fn add_u64(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn sub_u64(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn mul_wide(a: u32, b: u32) -> vec2u {
  let first = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let second = (b >> 16u) * (a & 0xffffu) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn mul_u64(a: vec2u, b: vec2u) -> vec2u {
  return mul_wide(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x);
}

// Shift counts are below 64. WGSL takes them modulo 32.
fn shl_u64(a: vec2u, count: u32) -> vec2u {
  let carried = (a.x >> 1u) >> (31u - count);
  return select(vec2u(a.x << count, (a.y << count) | carried), vec2u(0u, a.x << count), count >= 32u);
}

fn shr_u64(a: vec2u, count: u32) -> vec2u {
  let carried = (a.y << 1u) << (31u - count);
  return select(vec2u((a.x >> count) | carried, a.y >> count), vec2u(a.y >> count, 0u), count >= 32u);
}

fn shr_i64(a: vec2u, count: u32) -> vec2u {
  let signs = vec2u(u32(i32(a.y) >> 31u));
  return shr_u64(a ^ signs, count) ^ signs;
}

fn less_u64(a: vec2u, b: vec2u) -> bool {
  return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn less_i64(a: vec2u, b: vec2u) -> bool {
  return select(i32(a.y) < i32(b.y), a.x < b.x, a.y == b.y);
}

fn min_u64(a: vec2u, b: vec2u) -> vec2u {
  return select(b, a, less_u64(a, b));
}

fn max_u64(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, less_u64(a, b));
}

fn min_i64(a: vec2u, b: vec2u) -> vec2u {
  return select(b, a, less_i64(a, b));
}

fn max_i64(a: vec2u, b: vec2u) -> vec2u {
  return select(a, b, less_i64(a, b));
}

fn negate_if(a: vec2u, condition: bool) -> vec2u {
  return select(a, sub_u64(vec2u(), a), condition);
}

fn abs_i64(a: vec2u) -> vec2u {
  return negate_if(a, i32(a.y) < 0i);
}

fn clz_u64(a: vec2u) -> vec2u {
  return vec2u(select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u), 0u);
}

fn popcount_u64(a: vec2u) -> vec2u {
  return vec2u(countOneBits(a.x) + countOneBits(a.y), 0u);
}

// The quotient, then the remainder.
fn long_division(a: vec2u, b: vec2u) -> vec4u {
  if (a.y | b.y) == 0u { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
  var quotient = vec2u();
  var rest = a;
  for (var bit = i32(clz_u64(b).x) - i32(clz_u64(a).x); bit >= 0i; bit--) {
    let part = shl_u64(b, u32(bit));
    let fits = !less_u64(rest, part);
    rest = select(rest, sub_u64(rest, part), fits);
    quotient = shl_u64(quotient, 1u) | vec2u(u32(fits), 0u);
  }
  return vec4u(quotient, rest);
}

fn div_u64(a: vec2u, b: vec2u) -> vec2u {
  return long_division(a, b).xy;
}

fn rem_u64(a: vec2u, b: vec2u) -> vec2u {
  return long_division(a, b).zw;
}

fn div_i64(a: vec2u, b: vec2u) -> vec2u {
  return negate_if(div_u64(abs_i64(a), abs_i64(b)), i32(a.y ^ b.y) < 0i);
}

fn rem_i64(a: vec2u, b: vec2u) -> vec2u {
  return negate_if(rem_u64(abs_i64(a), abs_i64(b)), i32(a.y) < 0i);
}

// Rounding to even, to zero, up and down.
const RTE = 0u;
const RTZ = 1u;
const RTP = 2u;
const RTN = 3u;

fn u64_to_f32(a: vec2u, mode: u32) -> f32 {
  let zeros = clz_u64(a).x;
  if zeros == 64u { return 0f; }
  let aligned = shl_u64(a, zeros);
  let kept = aligned.y >> 8u;
  let dropped = (aligned.y & 0xffu) | u32(aligned.x != 0u);
  let rounds_up = (mode == RTE && dropped + (kept & 1u) > 0x80u) || (mode == RTP && dropped != 0u);
  return bitcast<f32>(((189u - zeros) << 23u) + kept + u32(rounds_up));
}

fn i64_to_f32(a: vec2u, mode: u32) -> f32 {
  let is_negative = i32(a.y) < 0i;
  let size = u64_to_f32(abs_i64(a), select(mode, RTP + RTN - mode, is_negative && mode >= RTP));
  return select(size, -size, is_negative);
}

// Both halves convert exactly, so there is one rounding.
fn u32_to_f32(a: u32) -> f32 {
  return f32(a >> 16u) * 65536f + f32(a & 0xffffu);
}

// Conversions from float saturate, and give 0 for NaN.
fn f32_to_u64(a: f32) -> vec2u {
  if is_nan(a) || a < 1f { return vec2u(); }
  if a >= 0x1p64f { return vec2u(0xffffffffu); }
  return shr_u64(vec2u(0u, significand(a) << 8u), u32(63i - exponent(a)));
}

fn f32_to_i64(a: f32) -> vec2u {
  let limit = select(vec2u(0xffffffffu, 0x7fffffffu), vec2u(0u, 0x80000000u), a < 0f);
  return negate_if(min_u64(f32_to_u64(abs(a)), limit), a < 0f);
}

fn f32_to_u32(a: f32) -> u32 {
  return select(select(u32(a), 0xffffffffu, a >= 0x1p32f), 0u, is_nan(a));
}

fn f32_to_i32(a: f32) -> i32 {
  return select(select(i32(a), 0x7fffffffi, a >= 0x1p31f), 0i, is_nan(a));
}
