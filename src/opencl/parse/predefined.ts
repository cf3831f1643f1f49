// The macros that every OpenCL C 1.2 program starts with.

import { refuse } from "../../ir/diagnostic.ts";
import type { Environment } from "../../preprocessor/preprocess.ts";
import { GLOBAL_FENCE, LOCAL_FENCE } from "../check/builtins.ts";

const MATH_CONSTANTS = {
  E: Math.E,
  LOG2E: Math.LOG2E,
  LOG10E: Math.LOG10E,
  LN2: Math.LN2,
  LN10: Math.LN10,
  PI: Math.PI,
  PI_2: Math.PI / 2,
  PI_4: Math.PI / 4,
  "1_PI": 1 / Math.PI,
  "2_PI": 2 / Math.PI,
  "2_SQRTPI": 2 / Math.sqrt(Math.PI),
  SQRT2: Math.SQRT2,
  SQRT1_2: Math.SQRT1_2,
};

const EXTENSIONS = [
  "fp64",
  "byte_addressable_store",
  "global_int32_base_atomics",
  "global_int32_extended_atomics",
  "local_int32_base_atomics",
  "local_int32_extended_atomics",
  "int64_base_atomics",
  "int64_extended_atomics",
];

const MACROS = [
  "__OPENCL_VERSION__ 120",
  "__OPENCL_C_VERSION__ 120",
  "CL_VERSION_1_0 100",
  "CL_VERSION_1_1 110",
  "CL_VERSION_1_2 120",
  "__ENDIAN_LITTLE__ 1",
  "_Pragma(text)",
  "NULL ((void *)0)",
  `CLK_LOCAL_MEM_FENCE ${LOCAL_FENCE}`,
  `CLK_GLOBAL_MEM_FENCE ${GLOBAL_FENCE}`,
  "CHAR_BIT 8",
  "CHAR_MIN (-128)",
  "CHAR_MAX 127",
  "SCHAR_MIN (-128)",
  "SCHAR_MAX 127",
  "UCHAR_MAX 255",
  "SHRT_MIN (-32768)",
  "SHRT_MAX 32767",
  "USHRT_MAX 65535",
  "INT_MIN (-2147483647 - 1)",
  "INT_MAX 2147483647",
  "UINT_MAX 0xffffffffU",
  "LONG_MIN (-0x7fffffffffffffffL - 1)",
  "LONG_MAX 0x7fffffffffffffffL",
  "ULONG_MAX 0xffffffffffffffffUL",
  "FP_ILOGB0 INT_MIN",
  "FP_ILOGBNAN INT_MAX",
  "INFINITY ((float)(1.0 / 0.0))",
  "NAN ((float)(0.0 / 0.0))",
  "HUGE_VALF INFINITY",
  "HUGE_VAL ((double)INFINITY)",
  "MAXFLOAT FLT_MAX",
  "FLT_RADIX 2",
  "FLT_DIG 6",
  "FLT_MANT_DIG 24",
  "FLT_MIN_EXP (-125)",
  "FLT_MAX_EXP 128",
  "FLT_MIN 0x1p-126f",
  "FLT_MAX 0x1.fffffep127f",
  "FLT_EPSILON 0x1p-23f",
  "DBL_DIG 15",
  "DBL_MANT_DIG 53",
  "DBL_MIN_EXP (-1021)",
  "DBL_MAX_EXP 1024",
  "DBL_MIN 0x1p-1022",
  "DBL_MAX 0x1.fffffffffffffp1023",
  "DBL_EPSILON 0x1p-52",
  ...EXTENSIONS.map((name) => `cl_khr_${name} 1`),
  ...Object.entries(MATH_CONSTANTS).flatMap(([name, value]) => [
    `M_${name} ${value}`,
    `M_${name}_F ${value}f`,
  ]),
];

export const OPENCL_ENVIRONMENT: Environment = {
  predefined: MACROS.map((macro) => `#define ${macro}\n`).join(""),
  include: (name, span) =>
    refuse("unsupported", span, `The kernels are one file, so ${name} cannot be included.`),
};
