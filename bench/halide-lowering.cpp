// Prints, for each registered Generator, its name and the median milliseconds that Halide takes to
// lower it for OpenCL, and then to lower it and print it as C++. The method is that of
// compile-jobs.ts: wall-clock times, after a warm-up, with the pipelines taking turns.

#include "Halide.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

namespace {

constexpr int kWarmUpRounds = 3;
constexpr int kTimedRounds = 25;

struct Times {
    std::vector<double> lowering, to_text;
};

double now_ms() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
}

double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

std::map<std::string, Times> time_rounds(int rounds) {
    using namespace Halide;
    const Target target = get_host_target().with_feature(Target::OpenCL);
    std::map<std::string, Times> times;
    for (int round = 0; round < rounds; round++) {
        for (const std::string &name : Internal::GeneratorRegistry::enumerate()) {
            const double start = now_ms();
            auto generator = Internal::GeneratorRegistry::create(name, GeneratorContext(target));
            const Module module = generator->build_module(name);
            times[name].lowering.push_back(now_ms() - start);
            std::ostringstream text;
            Internal::CodeGen_C(text, target, Internal::CodeGen_C::CPlusPlusImplementation).compile(module);
            times[name].to_text.push_back(now_ms() - start);
        }
    }
    return times;
}

}  // namespace

int main() {
    time_rounds(kWarmUpRounds);
    for (const auto &[name, times] : time_rounds(kTimedRounds)) {
        std::cout << name << " " << median(times.lowering) << " " << median(times.to_text) << "\n";
    }
}
