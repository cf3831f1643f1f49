// Exponentials, logarithms, powers and hyperbolic functions, from Taylor series on reduced ranges.

// ln 2 in two parts. The first has few bits, so its multiples are exact.
const LN2_HIGH = 0.693145751953125f;
const LN2_LOW = 1.4286068203e-6f;
const LN2 = 0.69314718056f;
const LOG2_E = 1.44269504089f;

// exp(r) - 1, for |r| <= 1.
fn expm1_series(r: f32) -> f32 {
  let tail = 1f / 5040f + r * (1f / 40320f + r * (1f / 362880f + r * (1f / 3628800f + r / 39916800f)));
  let rest = 0.5f + r * (1f / 6f + r * (1f / 24f + r * (1f / 120f + r * (1f / 720f + r * tail))));
  return rounded(r + r * r * rest);
}

// exp(high + low) * 2^scale, where low is small.
fn exp_scaled(high: f32, low: f32, scale: i32) -> f32 {
  if is_nan(high) { return high; }
  if abs(high) > 100f { return select(infinity(), 0f, has_sign(high)); }
  let power = round(high * LOG2_E);
  let r = rounded(high - power * LN2_HIGH) + rounded(low - power * LN2_LOW);
  return ldexp_f32(1f + expm1_series(r), i32(power) + scale);
}

fn exp_f32(a: f32) -> f32 {
  return exp_scaled(a, 0f, 0i);
}

fn exp2_f32(a: f32) -> f32 {
  if is_nan(a) || abs(a) > 200f { return exp_f32(a); }
  let power = round(a);
  return exp_scaled(rounded(a - power) * LN2, 0f, i32(power));
}

fn expm1_f32(a: f32) -> f32 {
  if is_zero(a) { return a; }
  return select(exp_f32(a) - 1f, expm1_series(a), exponent(a) < 0i);
}

// For a = m * 2^e, with m within a factor of sqrt 2 of 1: e, and log m in two parts.
fn log_parts(a: f32) -> vec3f {
  let power = exponent(a) + i32(significand(a) > 0xb504f3u);
  let m = ldexp_f32(a, -power);
  let above = rounded(m - 1f);
  let below = exact_sum(m, 1f);
  let s = rounded(above / below.x);
  let s_low = (residue(above, s, below.x) - s * below.y) / below.x;
  let z = s * s;
  let tail = s * z * (1f / 3f + z * (1f / 5f + z * (1f / 7f + z * (1f / 9f + z * (1f / 11f)))));
  return vec3f(f32(power), 2f * s, rounded(2f * (s_low * (1f + z) + tail)));
}

// The logarithm of a positive, finite number, in two parts.
fn log_pair(a: f32) -> vec2f {
  let parts = log_parts(a);
  let sum = exact_sum(parts.x * LN2_HIGH, parts.y);
  return exact_sum(sum.x, rounded(sum.y + (parts.z + parts.x * LN2_LOW)));
}

// `usual` is the logarithm if a is positive and finite.
fn log_or_special(a: f32, usual: f32) -> f32 {
  if is_zero(a) { return -infinity(); }
  if has_sign(a) { return not_a_number(); }
  return select(a, usual, is_finite(a));
}

fn log_f32(a: f32) -> f32 {
  return log_or_special(a, log_pair(a).x);
}

fn log2_f32(a: f32) -> f32 {
  let parts = log_parts(a);
  return log_or_special(a, parts.x + (parts.y + parts.z) * LOG2_E);
}

fn log1p_f32(a: f32) -> f32 {
  if exponent(a) < -25i { return a; }
  let sum = exact_sum(1f, a);
  let logarithm = log_pair(sum.x);
  return log_or_special(sum.x, logarithm.x + rounded(logarithm.y + sum.y / sum.x));
}

fn pow_f32(a: f32, b: f32) -> f32 {
  if is_zero(b) || bitcast<u32>(a) == 0x3f800000u { return 1f; }
  if is_nan(a) || is_nan(b) { return not_a_number(); }
  let size = abs(a);
  let is_whole = floor(b) == b;
  let is_negative = has_sign(a) && is_whole && floor(b * 0.5f) != b * 0.5f;
  let is_extreme = is_zero(a) || !is_finite(a);
  if has_sign(a) && !is_whole && !is_extreme { return not_a_number(); }
  if size == 1f { return flip_sign(1f, is_negative); }
  if is_extreme || exponent(b) > 40i {
    return flip_sign(select(infinity(), 0f, (size > 1f) == has_sign(b)), is_negative);
  }
  let logarithm = log_pair(size);
  let product = exact_product(b, logarithm.x);
  return flip_sign(exp_scaled(product.x, product.y + b * logarithm.y, 0i), is_negative);
}

fn cbrt_f32(a: f32) -> f32 {
  if is_zero(a) || !is_finite(a) { return a; }
  let logarithm = log_pair(abs(a));
  let third = rounded(logarithm.x / 3f);
  let rest = (residue(logarithm.x, third, 3f) + logarithm.y) / 3f;
  return flip_sign(exp_scaled(third, rest, 0i), has_sign(a));
}

fn sinh_f32(a: f32) -> f32 {
  let t = expm1_f32(abs(a));
  let size = select(exp_scaled(abs(a), 0f, -1i), 0.5f * (t + div_f32(t, t + 1f)), exponent(a) < 4i);
  return flip_sign(size, has_sign(a));
}

fn cosh_f32(a: f32) -> f32 {
  return exp_scaled(a, 0f, -1i) + exp_scaled(-a, 0f, -1i);
}

fn tanh_f32(a: f32) -> f32 {
  if is_nan(a) { return a; }
  let t = expm1_f32(2f * min(abs(a), 10f));
  return flip_sign(div_f32(t, t + 2f), has_sign(a));
}

fn asinh_f32(a: f32) -> f32 {
  let size = abs(a);
  let near = log1p_f32(size + div_f32(a * a, 1f + sqrt_f32(1f + a * a)));
  return flip_sign(select(log_f32(size) + LN2, near, exponent(a) < 13i), has_sign(a));
}

fn acosh_f32(a: f32) -> f32 {
  if a < 1f { return not_a_number(); }
  let t = rounded(a - 1f);
  return select(log_f32(a) + LN2, log1p_f32(t + sqrt_f32(t * (t + 2f))), exponent(a) < 13i);
}

fn atanh_f32(a: f32) -> f32 {
  let size = abs(a);
  if is_nan(a) || size > 1f { return not_a_number(); }
  if size == 1f { return flip_sign(infinity(), has_sign(a)); }
  return flip_sign(0.5f * log1p_f32(div_f32(2f * size, 1f - size)), has_sign(a));
}
