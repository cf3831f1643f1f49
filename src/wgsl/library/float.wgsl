// Float arithmetic to OpenCL's standard. WGSL promises little about accuracy, NaN and infinity, so
// special values are told by their bits. Denormal numbers may count as zero, as OpenCL allows.
// The most used functions make few calls, since each call costs a shader compiler dearly.

fn from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits | args.zero);
}

// The same number, which the shader compiler can neither fuse nor reorder with its uses.
fn rounded(a: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(a) | args.zero);
}

fn infinity() -> f32 {
  return from_bits(0x7f800000u);
}

fn not_a_number() -> f32 {
  return from_bits(0x7fc00000u);
}

fn is_nan(a: f32) -> bool {
  return (bitcast<u32>(a) & 0x7fffffffu) > 0x7f800000u;
}

// 128 for infinity and NaN, and -127 for zero.
fn exponent(a: f32) -> i32 {
  return i32((bitcast<u32>(a) >> 23u) & 0xffu) - 127i;
}

fn significand(a: f32) -> u32 {
  return (bitcast<u32>(a) & 0x7fffffu) | 0x800000u;
}

fn is_finite(a: f32) -> bool {
  return exponent(a) < 128i;
}

fn is_zero(a: f32) -> bool {
  return exponent(a) == -127i;
}

// All are far enough from both ends of the range for their rounding errors to be normal numbers.
fn are_moderate(a: vec3f) -> bool {
  let biased_exponents = (bitcast<vec3u>(a) >> vec3u(23u)) & vec3u(0xffu);
  return all(biased_exponents - 50u < vec3u(203u));
}

fn has_sign(a: f32) -> bool {
  return bitcast<i32>(a) < 0i;
}

fn flip_sign(a: f32, flips: bool) -> f32 {
  return bitcast<f32>(bitcast<u32>(a) ^ (u32(flips) << 31u));
}

// The rounded sum, and what rounding lost.
fn exact_sum(a: f32, b: f32) -> vec2f {
  let sum = rounded(a + b);
  let b_part = rounded(sum - a);
  return vec2f(sum, rounded(a - rounded(sum - b_part)) + rounded(b - b_part));
}

// The rounded product, and what rounding lost. Each factor is cut into two parts of 12 bits, whose
// products are exact.
fn exact_product(a: f32, b: f32) -> vec2f {
  let bits = bitcast<vec2u>(vec2f(a, b)) | vec2u(args.zero);
  let factors = bitcast<vec2f>(bits);
  let high = bitcast<vec2f>((bits + 0x800u) & vec2u(0xfffff000u));
  let low = bitcast<vec2f>(bitcast<vec2u>(factors - high) | vec2u(args.zero));
  let product = rounded(factors.x * factors.y);
  let lost = rounded(rounded(rounded(high.x * high.y - product) + high.x * low.y) + low.x * high.y);
  return vec2f(product, rounded(lost + low.x * low.y));
}

// a - b * c, where the two nearly cancel.
fn residue(a: f32, b: f32, c: f32) -> f32 {
  let product = exact_product(b, c);
  return rounded(a - product.x) - product.y;
}

// One step of refinement makes exact quotients exact, whatever the device's division does.
fn div_f32(a: f32, b: f32) -> f32 {
  let divisor = rounded(b);
  let quotient = rounded(a / divisor);
  let refined = quotient + rounded(residue(a, quotient, b) / divisor);
  return select(quotient, refined, are_moderate(vec3f(a, b, quotient)));
}

fn sqrt_f32(a: f32) -> f32 {
  if is_zero(a) { return flip_sign(0f, has_sign(a)); }
  if has_sign(a) { return not_a_number(); }
  if !is_finite(a) { return a; }
  let root = rounded(sqrt(a));
  return select(root, root + rounded(residue(a, root, root) / (2f * root)), are_moderate(vec3f(a)));
}

// Scaled towards 1, where the product neither overflows nor loses its low part.
fn fma_f32(a: f32, b: f32, c: f32) -> f32 {
  let scale = exponent(a) + exponent(b);
  let is_special = is_zero(a) || is_zero(b) || !is_finite(a) || !is_finite(b);
  if is_special || exponent(c) > scale + 60i { return a * b + c; }
  if !is_finite(c) { return c; }
  let product = exact_product(ldexp_f32(a, -exponent(a)), ldexp_f32(b, -exponent(b)));
  let sum = exact_sum(product.x, ldexp_f32(c, -scale));
  return ldexp_f32(sum.x + rounded(sum.y + product.y), scale);
}

fn fmin_f32(a: f32, b: f32) -> f32 {
  return select(a, b, is_nan(a) | (!is_nan(b) & (b < a)));
}

fn fmax_f32(a: f32, b: f32) -> f32 {
  return select(a, b, is_nan(a) | (!is_nan(b) & (b > a)));
}

fn ldexp_f32(a: f32, power: i32) -> f32 {
  if !is_finite(a) { return a; }
  let scaled = exponent(a) + clamp(power, -300i, 300i);
  if is_zero(a) || scaled < -126i { return flip_sign(0f, has_sign(a)); }
  if scaled > 127i { return flip_sign(infinity(), has_sign(a)); }
  return bitcast<f32>(bitcast<i32>(a) + (power << 23u));
}

fn fmod_f32(a: f32, b: f32) -> f32 {
  if !is_finite(a) || is_nan(b) || is_zero(b) { return not_a_number(); }
  if abs(a) < abs(b) { return a; }
  var rest = significand(a) % significand(b);
  for (var left = exponent(a) - exponent(b); left > 0i; left -= 8i) {
    rest = (rest << u32(min(left, 8i))) % significand(b);
  }
  return flip_sign(ldexp_f32(f32(rest), exponent(b) - 23i), has_sign(a));
}

fn hypot_f32(a: f32, b: f32) -> f32 {
  if (!is_finite(a) && !is_nan(a)) || (!is_finite(b) && !is_nan(b)) { return infinity(); }
  let scale = max(exponent(a), exponent(b));
  let p = ldexp_f32(a, -scale);
  let q = ldexp_f32(b, -scale);
  return ldexp_f32(sqrt_f32(p * p + q * q), scale);
}
