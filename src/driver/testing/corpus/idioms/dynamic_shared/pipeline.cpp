#include "Halide.h"
#include <stdio.h>

using namespace Halide;

int main(int argc, char **argv) {
    Target t = get_jit_target_from_environment();

    Func f("f"), g("g");
    Var x("x"), xi("xi");
    Param<int> reach("reach");

    f(x) = x;
    g(x) = f(x) + f(2 * x) + f(x + reach);

    // Later blocks need more of f than earlier ones.
    g.gpu_tile(x, xi, 16);
    f.compute_at(g, x).gpu_threads(x).store_in(MemoryType::GPUShared);

    reach.set(3);
    Buffer<int> out = g.realize({100}, t);
    for (int x = 0; x < 100; x++) {
        int correct = 4 * x + 3;
        if (out(x) != correct) {
            printf("out(%d) = %d instead of %d\n", x, out(x), correct);
            return -1;
        }
    }

    printf("Success!\n");
    return 0;
}
