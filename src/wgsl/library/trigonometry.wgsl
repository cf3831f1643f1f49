// Circular functions and their inverses, from Taylor series on reduced ranges.

// pi / 2, and what rounding it to a float loses.
const HALF_PI = 1.57079637051f;
const HALF_PI_LOW = -4.37113900019e-8f;

// 32 bits of the fraction of 2 / pi, which is preceded by one word of zeros.
fn two_over_pi(first_bit: u32) -> u32 {
  var words = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
  let index = first_bit / 32u;
  return shl_u64(vec2u(words[index + 1u], words[index]), first_bit % 32u).y;
}

// For a finite a >= 0: what is left after the nearest multiple of pi / 2, in two parts, and that
// multiple modulo 4. Integer arithmetic keeps it accurate for any size.
fn reduce_angle(a: f32) -> vec3f {
  if a < 0.785f { return vec3f(a, 0f, 0f); }
  let m = significand(a);
  let bit = u32(exponent(a) + 7i);
  let leading = mul_u64(vec2u(m, 0u), vec2u(two_over_pi(bit + 32u), two_over_pi(bit)));
  let quarters = add_u64(leading, vec2u(mul_wide(m, two_over_pi(bit + 64u)).y, 0u));
  let nearest = (quarters.y + 0x20000000u) >> 30u;
  let left = quarters - vec2u(0u, nearest << 30u);
  let high = i64_to_f32(left, RTE);
  let low = i64_to_f32(sub_u64(left, f32_to_i64(high)), RTE);
  let angle = exact_product(high, HALF_PI);
  return vec3f(vec2f(angle.x, angle.y + high * HALF_PI_LOW + low * HALF_PI) * 0x1p-62f, f32(nearest));
}

// The sine and the cosine.
fn sin_cos(a: f32) -> vec2f {
  if !is_finite(a) { return vec2f(not_a_number()); }
  let reduced = reduce_angle(abs(a));
  let r = reduced.x;
  let z = r * r;
  let odd = z * (-1f / 6f + z * (1f / 120f + z * (-1f / 5040f + z * (1f / 362880f))));
  let even = z * (-0.5f + z * (1f / 24f + z * (-1f / 720f + z * (1f / 40320f - z * (1f / 3628800f)))));
  let near = vec2f(r + rounded(r * odd + reduced.y), 1f + rounded(even - r * reduced.y));
  let quadrant = u32(reduced.z);
  let turned = select(near, near.yx, quadrant % 2u == 1u);
  return vec2f(
    flip_sign(turned.x, (quadrant >= 2u) != has_sign(a)),
    flip_sign(turned.y, quadrant == 1u || quadrant == 2u),
  );
}

fn sin_f32(a: f32) -> f32 {
  return sin_cos(a).x;
}

fn cos_f32(a: f32) -> f32 {
  return sin_cos(a).y;
}

fn tan_f32(a: f32) -> f32 {
  let both = sin_cos(a);
  return div_f32(both.x, both.y);
}

// For 0 <= t <= 1.
fn atan_unit(t: f32) -> f32 {
  let is_far = t > 0.5f;
  let r = select(t, div_f32(t - 1f, t + 1f), is_far);
  var series = 0f;
  for (var n = 23f; n > 1f; n -= 2f) { series = r * r * (1f / n - series); }
  let near = rounded(r - r * series);
  return select(near, 0.5f * HALF_PI + rounded(near + 0.5f * HALF_PI_LOW), is_far);
}

fn atan2_f32(y: f32, x: f32) -> f32 {
  if is_nan(x) || is_nan(y) { return not_a_number(); }
  let is_steep = abs(y) > abs(x);
  let small = select(abs(y), abs(x), is_steep);
  let large = select(abs(x), abs(y), is_steep);
  var ratio = div_f32(ldexp_f32(small, -exponent(large)), ldexp_f32(large, -exponent(large)));
  if is_zero(small) || !is_finite(large) { ratio = f32(!is_finite(small)); }
  let quarters = select(2f * f32(has_sign(x)), 1f, is_steep);
  let rest = flip_sign(atan_unit(ratio), is_steep != has_sign(x));
  return flip_sign(quarters * HALF_PI + rounded(rest + quarters * HALF_PI_LOW), has_sign(y));
}

fn atan_f32(a: f32) -> f32 {
  return atan2_f32(a, 1f);
}

fn other_leg(a: f32) -> f32 {
  let square = exact_product(a, a);
  return sqrt_f32(rounded(1f - square.x) - square.y);
}

fn asin_f32(a: f32) -> f32 {
  return atan2_f32(a, other_leg(a));
}

fn acos_f32(a: f32) -> f32 {
  return atan2_f32(other_leg(a), a);
}
