#include "Halide.h"
#include <stdio.h>

using namespace Halide;

int main(int argc, char **argv) {
    Func f("f"), g("g");
    Var x, y, xi, yi;
    RDom r(0, 10), step(1, 4);

    f(x, y) = x + 100 * y;
    const int passes = 3;
    for (int i = 0; i < passes; i++) {
        // Flip the rows, using 10..19 as scratch space.
        f(r + 10, y) = f(r, y);
        f(r, y) = f(19 - r, y);
        // Then the columns.
        f(x, r + 10) = f(x, r);
        f(x, r) = f(x, 19 - r);
    }
    f(x, step) += f(x, step - 1);

    g(x, y) = f(0, 0) + f(9, 7) + f(x % 10, y % 10);

    g.gpu_tile(x, y, xi, yi, 10, 10);
    f.compute_at(g, x);
    for (int i = 0; i < passes; i++) {
        f.update(i * 4 + 0).gpu_threads(y);
        f.update(i * 4 + 1).gpu_threads(y);
        f.update(i * 4 + 2).gpu_threads(x);
        f.update(i * 4 + 3).reorder(x, r).gpu_threads(x);
    }
    f.update(passes * 4).reorder(x, step).gpu_threads(x);

    Buffer<int> out = g.realize({30, 30});
    if (out(0, 0) != 909 + 200 + 909) {
        printf("out(0, 0) = %d\n", out(0, 0));
        return 1;
    }
    printf("Success!\n");
    return 0;
}
