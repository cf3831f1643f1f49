// The interface of Halide's benchmarking tools. It times the evaluator, not generated code.
#pragma once
#include <chrono>

namespace Halide::Tools {

inline auto benchmark_now() { return std::chrono::steady_clock::now(); }

inline double benchmark_duration_seconds(auto start, auto end) {
  return std::chrono::duration<double>(end - start).count();
}

// The least time that one call took, in seconds, averaged over each sample's iterations.
inline double benchmark(uint64_t samples, uint64_t iterations, const std::function<void()> &op) {
  double least = std::numeric_limits<double>::infinity();
  for (uint64_t sample = 0; sample < samples; sample++) {
    const auto start = benchmark_now();
    for (uint64_t iteration = 0; iteration < iterations; iteration++) {
      op();
    }
    least = std::min(least, benchmark_duration_seconds(start, benchmark_now()) / iterations);
  }
  return least;
}

struct BenchmarkConfig {
  double min_time = 0.1;
  double max_time = 0.4;
  double accuracy = 0.03;
};

struct BenchmarkResult {
  double wall_time;
  uint64_t samples;
  uint64_t iterations;
  double accuracy;

  operator double() const { return wall_time; }
};

// Takes three samples of one call each, whatever the configuration asks for.
inline BenchmarkResult benchmark(const std::function<void()> &op, const BenchmarkConfig &config = {}) {
  return {benchmark(3, 1, op), 3, 3, config.accuracy};
}

}  // namespace Halide::Tools
