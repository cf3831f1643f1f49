// The habits of Halide's correctness tests.
#include "Halide.h"
#include "halide_benchmark.h"
#include <algorithm>
#include <stdio.h>

using namespace Halide;
using namespace Halide::Tools;

template<typename T>
bool fill_and_check(Buffer<T> image, const Target &target) {
    image.for_each_element([&](int x, int y) { image(x, y) = (T)(x + 2 * y); });
    T total = 0;
    image.for_each_value([&total](T &value) { total += value++; });
    Var x, y, xi, yi;
    Func f;
    f(x, y) = cast<T>(image(x, y) * 2) + cast(type_of<T>(), 1);
    if (target.has_gpu_feature()) f.gpu_tile(x, y, xi, yi, 2, 2, TailStrategy::GuardWithIf, DeviceAPI::Default_GPU);
    Buffer<T> result = f.realize({image.width(), image.height()}, target);
    result.copy_to_host();
    const T *row = &image(0, 1);
    return total == 20 && row[1] == 4 && image.data()[0] == 1 && result.dim(0).extent() == 4;
}

int main(int argc, char **argv) {
    Target target = get_jit_target_from_environment();
    if (!target.has_gpu_feature() || target.arch == Target::WebAssembly || argc > 1) {
        printf("[SKIP] No GPU target enabled.\n");
        return 0;
    }
    if (!fill_and_check(Buffer<float>(4, 2), target) || !fill_and_check<uint8_t>(Buffer<uint8_t>(4, 2), target)) {
        std::cerr << "Mismatch on " << target.to_string() << "\n";
        return 1;
    }

    int16_t table[] = {1, 2, 3, 4, 5, 6};
    float rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
    std::vector<int> data(6, 7);
    Buffer<int16_t> whole(table), shaped(table, 3, 2);
    Buffer<float> grid(rows);
    Buffer<int> over(data.data(), {3, 2});
    over(2, 1) += 1;
    assert(whole.width() == 6 && shaped(0, 1) == 4 && grid(2, 1) == 6 && data[5] == 8);

    for (auto memory : {MemoryType::GPUShared, MemoryType::Heap}) {
        for (Type t : {Int(8), Float(32)}) {
            Func f("f"), g[2];
            Var x("x"), xi("xi");
            Param<int> p;
            p.set(3);
            f(x) = cast(t, x * p);
            g[0](x) = f(x) + f(x + 1);
            g[1](x) = {g[0](x), x};
            std::vector<VarOrRVar> order{xi, x};
            g[1].gpu_tile(x, xi, memory == MemoryType::Heap ? 8 : 16).reorder(order);
            f.compute_at(g[1], x).store_in(memory).gpu_threads(x);
            Realization r = Pipeline(g[1]).realize({32});
            Buffer<int> second = r[1];
            auto first = r[0];
            assert(first.type() == t && second.width() == 32 && t.bytes() <= 4);
            std::cout << t << " " << r.size() << "\n";
        }
    }
    int runs = 0;
    double seconds = benchmark(2, 3, [&]() { runs++; }) + benchmark([&]() { runs++; });
    assert(runs == 9 && seconds >= 0);
    printf("Success!\n");
    return 0;
}
