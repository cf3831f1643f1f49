#include "Halide.h"

using namespace Halide;

int main() {
    Var x("x"), y("y"), xi("xi");
    Param<int> taps("taps", 5, 1, 9);
    RDom r(0, taps);

    std::vector<Expr> results;
    std::vector<Func> stages;
    const MemoryType kinds[] = {MemoryType::Auto, MemoryType::Heap, MemoryType::GPUShared};
    for (int i = 0; i < 3; i++) {
        Func f;
        f(x, y) = x * (i + 2) + y;
        results.push_back(sum(f(x + r, y)) + f(x / 2, y));
        stages.push_back(f);
    }

    Func out("out");
    out(x, y) = mux(y, results);
    out.gpu_tile(x, xi, 8);
    for (size_t i = 0; i < stages.size(); i++) {
        stages[i].compute_at(out, xi).store_in(kinds[i]);
    }

    Buffer<int> result = out.realize({40, 3});
    result.for_each_element([&](int x, int y) {
        assert(result(x, y) == (5 * x + 10 + x / 2) * (y + 2) + 6 * y);
    });
    puts("Success!");
}
