#include "Halide.h"
#include <stdio.h>

using namespace Halide;

int chain_test(MemoryType memory_type) {
    Func f1("f1"), f2("f2"), f3("f3"), f4("f4"), f5("f5"), f6("f6");
    Var x, y, xo, yo, xi, yi;

    f1(x, y) = cast<uint8_t>(x + y);
    f2(x, y) = cast<float>(f1(x - 1, y) + f1(x + 1, y));
    f3(x, y) = cast<int16_t>(f2(x, y - 1) + f2(x, y + 1));
    f4(x, y) = cast<int>(f3(x - 2, y)) + f3(x + 2, y);
    f5(x, y) = f4(x, y) + f1(x, y);
    f6(x, y) = f5(x, y) + f5(x + 1, y + 1) - f3(x, y);

    f6.compute_root().gpu_tile(x, y, xo, yo, xi, yi, 16, 4);
    for (auto f : {f1, f2, f3, f4, f5}) {
        f.compute_at(f6, xo).store_in(memory_type).gpu_threads(x, y);
    }

    Buffer<int> out = f6.realize({64, 12});
    for (int y = 4; y < out.height(); y++) {
        for (int x = 4; x < out.width(); x++) {
            if (out(x, y) != 14 * (x + y) + 18) {
                printf("out(%d, %d) = %d\n", x, y, out(x, y));
                return -1;
            }
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    for (auto memory_type : {MemoryType::GPUShared, MemoryType::Heap}) {
        printf("Running with memory type %d\n", (int)memory_type);
        if (chain_test(memory_type) != 0) {
            return -1;
        }
    }
    printf("Success!\n");
    return 0;
}
