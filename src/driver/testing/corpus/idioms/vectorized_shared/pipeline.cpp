#include "Halide.h"
using namespace Halide;

int main() {
    Func f("f"), g("g"), h("h");
    Var x, xo, xi, v;

    f(x) = x;
    g(x) = f(x) + f(2 * x);
    h(x) = g(x) + g(2 * x);

    // A small split factor for the threads, with vectors inside them.
    h.split(x, xo, xi, 16).vectorize(xi, 4).gpu_threads(xi).gpu_blocks(xo);
    g.compute_at(h, xo);
    g.split(x, xo, xi, 16).vectorize(xi, 4).gpu_threads(xi);
    f.compute_at(h, xo);
    f.split(x, xo, xi, 16).gpu_threads(xi);

    Buffer<int> out = h.realize({256});
    for (int x = 0; x < out.width(); x++) {
        if (out(x) != 9 * x) return -1;
    }
    printf("Success!\n");
    return 0;
}
