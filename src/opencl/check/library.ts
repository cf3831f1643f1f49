// The table of OpenCL's generic built-ins. Most are written here in OpenCL C, once for every device,
// in terms of the few primitives that devices implement.
//
// A body names its parameters a, b, c, d and e, and may use the letters of overloads.ts as types and
// after `as_` and `convert_`. BITS is the width of a lane, and FRACTION the bits of its fraction.

import { isFloat, isInteger, isSigned, type ScalarType } from "../../ir/type.ts";
import { BINARY_FLOAT_FUNCTIONS, type Primitive, UNARY_FLOAT_FUNCTIONS } from "../tree.ts";
import { ARITHMETIC_SCALARS, type NumberType, type Type } from "../types.ts";
import type { Family } from "./overloads.ts";

/** Gives undefined for a type that has no such built-in. */
type BodyFor = (type: NumberType, parameters: readonly Type[]) => string | undefined;

export type Definition =
  | { readonly kind: "primitive"; readonly name: Primitive }
  /** For scalars. Vectors call it once for each lane. */
  | { readonly kind: "perLane"; readonly body: string }
  | { readonly kind: "whole"; readonly body: BodyFor };

export interface Builtin extends Family {
  readonly name: string;
  readonly definition: Definition;
}

type Scalars = readonly ScalarType[];

const ALL = ARITHMETIC_SCALARS;
const FLOATS = ALL.filter(isFloat);
const INTEGERS = ALL.filter(isInteger);
const SIGNED = ALL.filter(isSigned);
const NARROW: Scalars = ["i8", "u8", "i16", "u16", "i32", "u32"];
const WORDS: Scalars = ["i32", "u32"];

function entry(name: string, scalars: Scalars, forms: string, definition: Definition): Builtin {
  return { name, scalars, signatures: forms.split(", "), definition };
}

function primitive(
  name: Primitive,
  scalars: Scalars,
  forms: string,
  alias: string = name,
): Builtin {
  return entry(alias, scalars, forms, { kind: "primitive", name });
}

/** A body without a `return` is an expression. */
function perLane(name: string, scalars: Scalars, forms: string, body: string): Builtin {
  return entry(name, scalars, forms, { kind: "perLane", body });
}

function whole(name: string, scalars: Scalars, forms: string, body: string | BodyFor): Builtin {
  const make = typeof body === "string" ? (): string => body : body;
  return entry(name, scalars, forms, { kind: "whole", body: make });
}

/** `each` gets the suffix that selects one lane. */
export function joinLanes(
  { lanes }: NumberType,
  glue: string,
  each: (lane: string) => string,
): string {
  const suffix = (lane: number): string => (lanes === 1 ? "" : `.s${lane.toString(16)}`);
  return Array.from({ length: lanes }, (_, lane) => each(suffix(lane))).join(glue);
}

const INTEGER_FUNCTIONS = [
  primitive("abs", INTEGERS, "U T"),
  primitive("min", INTEGERS, "T T T, T T S"),
  primitive("max", INTEGERS, "T T T, T T S"),
  primitive("clz", INTEGERS, "T T"),
  primitive("popcount", INTEGERS, "T T"),
  perLane("clamp", ALL, "T T T T, T T S S", "min(max(a, b), c)"),
  perLane("abs_diff", INTEGERS, "U T T", "(U)max(a, b) - (U)min(a, b)"),
  perLane("hadd", INTEGERS, "T T T", "(a >> 1) + (b >> 1) + (a & b & 1)"),
  perLane("rhadd", INTEGERS, "T T T", "(a >> 1) + (b >> 1) + ((a | b) & 1)"),
  perLane("mul24", WORDS, "T T T", "a * b"),
  perLane("mad24", WORDS, "T T T T", "a * b + c"),
  perLane("mad_hi", INTEGERS, "T T T T", "(U)mul_hi(a, b) + (U)c"),
  perLane("upsample", NARROW, "W T U", "(W)a << BITS | b"),
  perLane("mul_hi", NARROW, "T T T", "(ulong)a * (ulong)b >> BITS"),
  perLane("mul_hi", ["i64"], "T T T", "mul_hi((U)a, (U)b) - (a < 0 ? b : 0) - (b < 0 ? a : 0)"),
  perLane(
    "mul_hi",
    ["u64"],
    "T T T",
    `T first = (a >> 32) * (uint)b + ((T)(uint)a * (uint)b >> 32);
     T second = (b >> 32) * (uint)a + (uint)first;
     return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);`,
  ),
  perLane(
    "rotate",
    INTEGERS,
    "T T T",
    "(U)a << ((U)b & (BITS - 1)) | (U)a >> (-(U)b & (BITS - 1))",
  ),
  perLane(
    "add_sat",
    INTEGERS,
    "T T T",
    `T sum = (U)a + (U)b;
     return (b < 0) == (sum < a) ? sum : b < 0 ? convert_T_sat(LONG_MIN) : convert_T_sat(ULONG_MAX);`,
  ),
  perLane(
    "sub_sat",
    INTEGERS,
    "T T T",
    `T rest = (U)a - (U)b;
     return (b < 0) == (rest > a) ? rest : b < 0 ? convert_T_sat(ULONG_MAX) : convert_T_sat(LONG_MIN);`,
  ),
  perLane("mad_sat", NARROW, "T T T T", "convert_T_sat((W)a * b + c)"),
  perLane("mad_sat", ["u64"], "T T T T", "mul_hi(a, b) ? ULONG_MAX : add_sat(a * b, c)"),
  perLane(
    "mad_sat",
    ["i64"],
    "T T T T",
    `U low = (U)a * (U)b + (U)c;
     T high = mul_hi(a, b) + (c >> 63) + (low < (U)c);
     return high == (T)low >> 63 ? (T)low : high < 0 ? LONG_MIN : LONG_MAX;`,
  ),
];

/** Γ(a), or Γ(1 - a) for a negative a, is Γ(z) / product. */
const RAISED_GAMMA = `T z = a < 0 ? 1 - a : a, product = 1;
  for (; z < FRACTION / 4; z++) product *= z;
  T w = 1 / (z * z);
  T series = (1 - w * (1 - w * (2 - w * ((T)1.5f - w * (T)70 / 33)) / 7) / 30) / (12 * z);`;

const MATH_FUNCTIONS = [
  ...UNARY_FLOAT_FUNCTIONS.map((name) => primitive(name, FLOATS, "T T")),
  ...BINARY_FLOAT_FUNCTIONS.map((name) => primitive(name, FLOATS, "T T T")),
  primitive("fma", FLOATS, "T T T T"),
  primitive("ldexp", FLOATS, "T T N"),
  primitive("pow", FLOATS, "T T T", "powr"),
  primitive("fmin", FLOATS, "T T T, T T S", "min"),
  primitive("fmax", FLOATS, "T T T, T T S", "max"),
  perLane("mad", FLOATS, "T T T T", "a * b + c"),
  perLane("rsqrt", FLOATS, "T T", "1 / sqrt(a)"),
  perLane("exp10", FLOATS, "T T", "pow((T)10, a)"),
  perLane("log10", FLOATS, "T T", "log(a) * (T)M_LOG10E"),
  perLane("pown", FLOATS, "T T N", "pow(a, (T)b)"),
  perLane(
    "rootn",
    FLOATS,
    "T T N",
    "b & 1 ? copysign(pow(fabs(a), 1 / (T)b), a) : pow(a, 1 / (T)b)",
  ),
  perLane("round", FLOATS, "T T", "trunc(a) + copysign((T)(fabs(a - trunc(a)) >= 0.5f), a)"),
  perLane("copysign", FLOATS, "T T T", "as_T(as_U(fabs(a)) | (as_U(b) & (U)1 << (BITS - 1)))"),
  perLane("fdim", FLOATS, "T T T", "isunordered(a, b) || a > b ? a - b : 0"),
  perLane("maxmag", FLOATS, "T T T", "fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b)"),
  perLane("minmag", FLOATS, "T T T", "fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b)"),
  perLane("asinpi", FLOATS, "T T", "asin(a) * (T)M_1_PI"),
  perLane("acospi", FLOATS, "T T", "acos(a) * (T)M_1_PI"),
  perLane("atanpi", FLOATS, "T T", "atan(a) * (T)M_1_PI"),
  perLane("atan2pi", FLOATS, "T T T", "atan2(a, b) * (T)M_1_PI"),
  perLane("sinpi", FLOATS, "T T", "sin((a - rint(a)) * (T)M_PI) * (fmod(rint(a), 2) ? -1 : 1)"),
  perLane("cospi", FLOATS, "T T", "sinpi(0.5f - fabs(a - 2 * rint(a * 0.5f)))"),
  perLane("tanpi", FLOATS, "T T", "sinpi(a) / cospi(a)"),
  perLane("nan", ["u32"], "float T", "NAN"),
  perLane("logb", FLOATS, "T T", "!isfinite(a) ? fabs(a) : a == 0 ? -INFINITY : (T)ilogb(a)"),
  perLane(
    "ilogb",
    FLOATS,
    "N T",
    `U bits = as_U(fabs(a));
     int one = as_U((T)1) >> FRACTION, exponent = bits >> FRACTION;
     if (bits == 0) return FP_ILOGB0;
     if (!isfinite(a)) return INT_MAX;
     return exponent ? exponent - one : BITS - FRACTION - one - (int)clz(bits);`,
  ),
  perLane(
    "nextafter",
    FLOATS,
    "T T T",
    `if (isunordered(a, b)) return NAN;
     if (a == b) return b;
     return a == 0 ? copysign(as_T((U)1), b) : as_T(as_I(a) + ((a < b) == (a > 0) ? 1 : -1));`,
  ),
  perLane(
    "remainder",
    FLOATS,
    "T T T",
    `T size = fabs(b), rest = fmod(fabs(a), 2 * size);
     bool isOdd = rest >= size;
     if (isOdd) rest -= size;
     if (2 * rest > size || (2 * rest == size && isOdd)) rest -= size;
     return signbit(a) ? -rest : rest;`,
  ),
  // A series with no cancellation near 0, and a continued fraction in the tail.
  perLane(
    "erf",
    FLOATS,
    "T T",
    `T sum = 1, tail = fabs(a);
     if (tail < 1) {
       for (int n = 24; n > 0; n--) sum = 1 + sum * 2 * a * a / (2 * n + 1);
       return (T)M_2_SQRTPI * a * exp(-a * a) * sum;
     }
     if (tail > 6) return copysign((T)1, a);
     for (int n = 8 * FRACTION; n > 0; n--) tail = fabs(a) + n * 0.5f / tail;
     return copysign(1 - (T)M_2_SQRTPI * 0.5f * exp(-a * a) / tail, a);`,
  ),
  perLane(
    "erfc",
    FLOATS,
    "T T",
    `if (!(a >= 1 && a < 30)) return 1 - erf(a);
     T tail = a, head = floor(a * 16) / 16;
     for (int n = 8 * FRACTION; n > 0; n--) tail = a + n * 0.5f / tail;
     return (T)M_2_SQRTPI * 0.5f * exp(-head * head) * exp((head - a) * (head + a)) / tail;`,
  ),
  // Stirling's series, after the argument has been raised to where that converges.
  perLane(
    "tgamma",
    FLOATS,
    "T T",
    `if (a < 0 && a == floor(a)) return NAN;
     if (a > 200) return INFINITY;
     ${RAISED_GAMMA}
     T root = pow(z, (z - 0.5f) / 2);
     T gamma = root * exp(-z) * root * sqrt(2 * (T)M_PI) * exp(series) / product;
     return a >= 0 ? gamma : a < -200 ? 0 : (T)M_PI / (sinpi(a) * gamma);`,
  ),
  perLane(
    "lgamma",
    FLOATS,
    "T T",
    `if (isinf(a) || a == 1 || a == 2) return isinf(a) ? INFINITY : 0;
     ${RAISED_GAMMA}
     T logarithm = (z - 0.5f) * log(z) - z + log(2 * (T)M_PI) / 2 + series - log(fabs(product));
     return a >= 0 ? logarithm : log((T)M_PI / fabs(sinpi(a))) - logarithm;`,
  ),
  whole(
    "lgamma_r",
    FLOATS,
    "T T *N",
    "*b = convert_N(a < 0 && sinpi(a) < 0) ? (N)-1 : (N)1; return lgamma(a);",
  ),
  whole(
    "remquo",
    FLOATS,
    "T T T *N",
    `T low = fmod(fabs(a), 128 * fabs(b));
     N count = convert_N(rint((low - remainder(fabs(a), b)) / fabs(b))) & 127;
     *c = convert_N(signbit(a) != signbit(b)) ? -count : count;
     return remainder(a, b);`,
  ),
  whole("sincos", FLOATS, "T T *T", "*b = cos(a); return sin(a);"),
  whole("modf", FLOATS, "T T *T", "*b = trunc(a); return copysign(isinf(a) ? (T)0 : a - *b, a);"),
  whole(
    "fract",
    FLOATS,
    "T T *T",
    `*b = floor(a);
     return isnan(a) ? a : isinf(a) ? (T)0 : fmin(a - *b, nextafter((S)1, (S)0));`,
  ),
  whole(
    "frexp",
    FLOATS,
    "T T *N",
    `*b = convert_N(isfinite(a) && a != 0) ? ilogb(isfinite(a) ? a : (T)1) + 1 : (N)0;
     return ldexp(a, -*b);`,
  ),
];

/** `native_` and `half_` functions may be less accurate, and need not be. */
const RELAXED_FUNCTIONS = [
  ...MATH_FUNCTIONS.filter(({ name }) => /^(sin|cos|tan|(exp|log)\d*|r?sqrt|powr)$/.test(name)),
  perLane("divide", FLOATS, "T T T", "a / b"),
  perLane("recip", FLOATS, "T T", "1 / a"),
].flatMap((builtin) =>
  ["native_", "half_"].map(
    (prefix): Builtin => ({ ...builtin, name: prefix + builtin.name, scalars: ["f32"] }),
  ),
);

const COMMON_FUNCTIONS = [
  perLane("degrees", FLOATS, "T T", "a * (T)(180 / M_PI)"),
  perLane("radians", FLOATS, "T T", "a * (T)(M_PI / 180)"),
  perLane("mix", FLOATS, "T T T T, T T T S", "a + (b - a) * c"),
  perLane("step", FLOATS, "T T T, T S T", "b < a ? 0 : 1"),
  perLane("sign", FLOATS, "T T", "isnan(a) ? 0 : a == 0 ? a : copysign((T)1, a)"),
  perLane(
    "smoothstep",
    FLOATS,
    "T T T T, T S S T",
    "T t = clamp((c - a) / (b - a), (T)0, (T)1); return t * t * (3 - 2 * t);",
  ),
];

const GEOMETRIC_FUNCTIONS = [
  whole("dot", FLOATS, "S T T", (type) =>
    type.lanes > 4 ? undefined : joinLanes(type, " + ", (lane) => `a${lane} * b${lane}`),
  ),
  whole("cross", FLOATS, "T T T", ({ lanes }) =>
    lanes === 3 || lanes === 4
      ? "T c = 0; c.xyz = a.yzx * b.zxy - a.zxy * b.yzx; return c;"
      : undefined,
  ),
  ...["", "fast_"].flatMap((prefix) => [
    whole(`${prefix}length`, FLOATS, "S T", upToFourLanes("sqrt(dot(a, a))")),
    whole(`${prefix}distance`, FLOATS, "S T T", upToFourLanes("length(a - b)")),
    whole(`${prefix}normalize`, FLOATS, "T T", upToFourLanes("length(a) == 0 ? a : a / length(a)")),
  ]),
];

function upToFourLanes(body: string): (type: NumberType) => string | undefined {
  return ({ lanes }) => (lanes > 4 ? undefined : body);
}

// The classes of floats are told by their bits, because some devices assume that NaN never occurs.
const RELATIONAL_FUNCTIONS = [
  primitive("select", ALL, "T T T I, T T T U"),
  perLane("bitselect", ALL, "T T T T", "as_T((U)(as_U(a) & ~as_U(c) | as_U(b) & as_U(c)))"),
  whole("any", SIGNED, "int T", (type) => joinLanes(type, " || ", (lane) => `a${lane} < 0`)),
  whole("all", SIGNED, "int T", (type) => joinLanes(type, " && ", (lane) => `a${lane} < 0`)),
  whole("isequal", FLOATS, "M T T", "a == b"),
  whole("isnotequal", FLOATS, "M T T", "a != b"),
  whole("isgreater", FLOATS, "M T T", "a > b"),
  whole("isgreaterequal", FLOATS, "M T T", "a >= b"),
  whole("isless", FLOATS, "M T T", "a < b"),
  whole("islessequal", FLOATS, "M T T", "a <= b"),
  whole("islessgreater", FLOATS, "M T T", "a < b || a > b"),
  whole("isunordered", FLOATS, "M T T", "isnan(a) || isnan(b)"),
  whole("isordered", FLOATS, "M T T", "!isunordered(a, b)"),
  whole("isnan", FLOATS, "M T", "as_U(a) << 1 > as_U((T)INFINITY) << 1"),
  whole("isinf", FLOATS, "M T", "as_U(a) << 1 == as_U((T)INFINITY) << 1"),
  whole("isfinite", FLOATS, "M T", "as_U(a) << 1 < as_U((T)INFINITY) << 1"),
  whole("isnormal", FLOATS, "M T", "isfinite(a) && as_U(a) << 1 >> (FRACTION + 1) != 0"),
  whole("signbit", FLOATS, "M T", "as_I(a) < 0"),
];

function groupCopy(assignment: string): string {
  return `uint width = get_local_size(0), area = width * get_local_size(1);
    uint item = get_local_id(0) + width * get_local_id(1) + area * get_local_id(2);
    for (uint i = item; i < c; i += area * get_local_size(2)) ${assignment};
    return 0;`;
}

const MEMORY_FUNCTIONS = [
  whole("async_work_group_copy", ALL, "int *T *T ulong int", groupCopy("a[i] = b[i]")),
  whole("async_work_group_strided_copy", ALL, "int *T *T ulong ulong int", (_, [to]) =>
    groupCopy(
      to?.kind === "pointer" && to.space === "local" ? "a[i] = b[i * d]" : "a[i * d] = b[i]",
    ),
  ),
  whole(
    "wait_group_events",
    ["i32"],
    "void T *T",
    "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); return;",
  ),
  whole("prefetch", ALL, "void *T ulong", "return;"),
  whole("get_global_offset", ["u32"], "ulong T", "0"),
  whole("get_work_dim", ["u32"], "T", "3"),
  ...["", "read_", "write_"].map((kind) => whole(`${kind}mem_fence`, ["u32"], "void T", "return;")),
];

export const BUILTINS: readonly Builtin[] = [
  ...INTEGER_FUNCTIONS,
  ...MATH_FUNCTIONS,
  ...RELAXED_FUNCTIONS,
  ...COMMON_FUNCTIONS,
  ...GEOMETRIC_FUNCTIONS,
  ...RELATIONAL_FUNCTIONS,
  ...MEMORY_FUNCTIONS,
];
