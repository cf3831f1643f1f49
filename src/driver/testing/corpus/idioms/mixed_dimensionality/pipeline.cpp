#include "Halide.h"
#include <stdio.h>

using namespace Halide;

int main(int argc, char **argv) {
    Func f("f"), g("g"), h("h"), out("out");
    Var x("x"), y("y"), z("z");

    f(x, y, z) = x + y + z;
    f(x, y, z) += 1;
    g(x, y, z) = f(x, y, z);
    g(x, y, z) += 1;
    h(x, y, z) = g(x, y, z);
    h(x, y, z) += 1;
    out(x, y, z) = h(x, y, z);
    out(x, y, z) += 1;

    Var xi("xi"), yi("yi"), zi("zi");
    out.gpu_tile(x, y, z, xi, yi, zi, 4, 4, 4);
    out.update().gpu_tile(x, y, xi, yi, 4, 4);
    h.compute_at(out, x).gpu_threads(x, y);
    h.update().gpu_threads(x);
    // The pure step of g runs on one thread of the block.
    g.compute_at(h, y);
    g.update();
    g.compute_at(out, x).update().gpu_threads(x, y, z);
    f.compute_at(g, x);

    Buffer<int> o = out.realize({12, 12, 12});
    for (int z = 0; z < o.dim(2).extent(); z++) {
        for (int y = 0; y < o.height(); y++) {
            for (int x = 0; x < o.width(); x++) {
                if (o(x, y, z) != x + y + z + 4) {
                    printf("out(%d, %d, %d) = %d\n", x, y, z, o(x, y, z));
                    return -1;
                }
            }
        }
    }
    printf("Success!\n");
    return 0;
}
