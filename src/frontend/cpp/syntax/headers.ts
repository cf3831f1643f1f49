// What the system's and Halide's headers give a program. Most declarations are built in and always
// visible; the macros, and the few headers that are plain C++, stand here.

import type { SourceFile } from "../../../ir/source.ts";
import { predefine } from "../../../preprocessor/macros.ts";
import clock from "../include/clock.h?raw";
import benchmark from "../include/halide_benchmark.h?raw";
import traceConfig from "../include/halide_trace_config.h?raw";

const WRITTEN_HEADERS: readonly SourceFile[] = [
  { name: "clock.h", text: clock },
  { name: "halide_benchmark.h", text: benchmark },
  { name: "halide_trace_config.h", text: traceConfig },
];

/** Halide's headers whose declarations are built in. */
const HALIDE_HEADERS: ReadonlySet<string> = new Set([
  "Halide.h",
  "HalideBuffer.h",
  "HalideRuntime.h",
  "HalideRuntimeCuda.h",
  "HalideRuntimeMetal.h",
  "HalideRuntimeOpenCL.h",
  "halide_image_io.h",
  // What these declare is in Halide::Internal, and so is refused where it is used.
  "halide_test_dirs.h",
  "gpu_object_lifetime_tracker.h",
]);

const C_HEADER =
  /^(?:assert|ctype|float|inttypes|limits|math|std(?:bool|def|int|io|lib)|string|time)\.h$/;

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Our own version of one of the tools' or the tutorial's headers. */
export function writtenHeader(path: string): SourceFile | undefined {
  return WRITTEN_HEADERS.find(({ name }) => name === baseName(path));
}

export function isBuiltInHeader(path: string): boolean {
  const name = baseName(path);
  // C++'s own headers are the ones with no extension.
  return HALIDE_HEADERS.has(name) || C_HEADER.test(name) || /^[a-z_]+$/.test(path);
}

const MACROS: readonly string[] = [
  "and &&",
  "or ||",
  "not !",
  "__cplusplus 201703L",
  "HALIDE_REGISTER_GENERATOR(type, name, ...) __register_generator<type>(#name);",
  "HALIDE_REGISTER_GENERATOR_ALIAS(alias, name, ...) __register_alias(#alias, #name);",
  ...[1, 2, 3, 4, 5].flatMap((count) => [
    `HalideExtern_${count}(type, name, ...) __refuse_extern(#name);`,
    `HalidePureExtern_${count} HalideExtern_${count}`,
  ]),
  "HALIDE_ALWAYS_INLINE",
  "HALIDE_NEVER_INLINE",
  "HALIDE_NO_USER_CODE_INLINE",
  "HALIDE_MUST_USE_RESULT",
  "HALIDE_EXPORT_SYMBOL",
  "HALIDE_UNUSED(x) (void)(x)",
  "assert(...) ((__VA_ARGS__) ? (void)0 : __fail_assertion(#__VA_ARGS__))",
  "user_error throw std::ostringstream()",
  'user_assert(...) if (__VA_ARGS__) {} else user_error << #__VA_ARGS__ " is false. "',
  "internal_assert user_assert",
  "_halide_user_assert user_assert",
  "user_warning std::cerr",
  "HALIDE_ATTRIBUTE_ALIGN(bytes)",
  "NULL nullptr",
  "EXIT_SUCCESS 0",
  "EXIT_FAILURE 1",
  "RAND_MAX 2147483647",
  "CLOCKS_PER_SEC 1000000L",
  "CHAR_BIT 8",
  "UCHAR_MAX 255",
  "SHRT_MIN (-32768)",
  "SHRT_MAX 32767",
  "USHRT_MAX 65535",
  "INT_MIN INT32_MIN",
  "INT_MAX INT32_MAX",
  "UINT_MAX UINT32_MAX",
  "LONG_MIN INT64_MIN",
  "LONG_MAX INT64_MAX",
  "LLONG_MIN INT64_MIN",
  "LLONG_MAX INT64_MAX",
  "SIZE_MAX UINT64_MAX",
  "INT8_MIN (-128)",
  "INT8_MAX 127",
  "UINT8_MAX 255",
  "INT16_MIN (-32768)",
  "INT16_MAX 32767",
  "UINT16_MAX 65535",
  "INT32_MIN (-2147483647 - 1)",
  "INT32_MAX 2147483647",
  "UINT32_MAX 4294967295U",
  "INT64_MIN (-9223372036854775807L - 1)",
  "INT64_MAX 9223372036854775807L",
  "UINT64_MAX 18446744073709551615UL",
  "INT64_C(x) x ## L",
  "UINT64_C(x) x ## UL",
  'PRId32 "d"',
  'PRIu32 "u"',
  'PRId64 "ld"',
  'PRIu64 "lu"',
  'PRIx64 "lx"',
  "FLT_MIN 0x1p-126f",
  "FLT_MAX 0x1.fffffep127f",
  "FLT_EPSILON 0x1p-23f",
  "DBL_MIN 0x1p-1022",
  "DBL_MAX 0x1.fffffffffffffp1023",
  "DBL_EPSILON 0x1p-52",
  "INFINITY (1.0f / 0.0f)",
  "HUGE_VAL (1.0 / 0.0)",
  "NAN (0.0f / 0.0f)",
  `M_PI ${Math.PI}`,
  `M_PI_2 ${Math.PI / 2}`,
  `M_PI_4 ${Math.PI / 4}`,
  `M_1_PI ${1 / Math.PI}`,
  `M_2_PI ${2 / Math.PI}`,
  `M_E ${Math.E}`,
  `M_LN2 ${Math.LN2}`,
  `M_LN10 ${Math.LN10}`,
  `M_LOG2E ${Math.LOG2E}`,
  `M_SQRT2 ${Math.SQRT2}`,
  `M_SQRT1_2 ${Math.SQRT1_2}`,
];

export const PREDEFINED = predefine(MACROS);
