#include "Halide.h"
using namespace Halide;

int main() {
    Func f("f"), g("g");
    Var x, y, z, xi, yi;

    f(x, y) = undef<int>();
    f(x, 0) = x;
    f(x, 1) = x * 2;
    f(x, 2) = f(x, 0) + f(x, 1);
    f(x, 3) = select(x % 2 == 0, undef<int>(), 1);
    f(x, 0) = f(x, 2) - 1;
    g(x, y) = f(x, 0) + f(x + 1, 2) * y + f(x / 2 * 2 + 1, 3);

    g.gpu_tile(x, y, xi, yi, 8, 8);
    f.compute_at(g, x);
    for (int i = 0; i < f.num_update_definitions(); i++) {
        f.update(i).gpu_threads(x);
    }

    Buffer<int> out = g.realize({32, 24});
    for (int y = 0; y < 24; y++)
        for (int x = 0; x < 32; x++)
            if (out(x, y) != 3 * x + 3 * (x + 1) * y) return 1;
    printf("Success!\n");
}
