// Prints, for each registered Generator, its name and the median processor milliseconds that Halide
// takes to lower it for OpenCL, and then to lower it and print it as C++. Both are measured warm.

#include "Halide.h"

#include <algorithm>
#include <ctime>
#include <iostream>
#include <sstream>
#include <vector>

namespace {

constexpr int kRuns = 15;

double now_ms() {
    return 1000.0 * std::clock() / CLOCKS_PER_SEC;
}

double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

}  // namespace

int main() {
    using namespace Halide;
    const Target target = get_host_target().with_feature(Target::OpenCL);
    for (const std::string &name : Internal::GeneratorRegistry::enumerate()) {
        std::vector<double> lowering, to_text;
        for (int run = 0; run < kRuns; run++) {
            const double start = now_ms();
            auto generator = Internal::GeneratorRegistry::create(name, GeneratorContext(target));
            const Module module = generator->build_module(name);
            lowering.push_back(now_ms() - start);
            std::ostringstream text;
            Internal::CodeGen_C(text, target, Internal::CodeGen_C::CPlusPlusImplementation).compile(module);
            to_text.push_back(now_ms() - start);
        }
        std::cout << name << " " << median(lowering) << " " << median(to_text) << "\n";
    }
}
