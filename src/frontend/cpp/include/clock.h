// The timer that Halide's tutorial includes.
#pragma once
#include "halide_benchmark.h"

// Milliseconds since the first call.
inline double current_time() {
  static const auto first = Halide::Tools::benchmark_now();
  return 1000 * Halide::Tools::benchmark_duration_seconds(first, Halide::Tools::benchmark_now());
}
