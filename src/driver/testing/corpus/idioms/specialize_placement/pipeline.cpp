#include "Halide.h"
using namespace Halide;

int main() {
    Func f("f"), g("g"), h("h");
    Var x, y, xi, yi;
    Param<bool> on_device("on_device");
    Param<int> mode("mode");

    f(x, y) = x + y;
    g(x, y) = select(mode == 1, f(x, y) + f(x + 1, y), f(x, y + 1) * 3);
    h(x, y) = g(x, y) + g(x, y + 1);

    f.compute_root().specialize(on_device).gpu_tile(x, y, xi, yi, 4, 4);

    g.compute_at(h, x);
    g.specialize(mode == 1).gpu_threads(x, y);
    g.specialize(mode == 2).unroll(y, 3).gpu_threads(x);

    h.specialize(mode == 1).specialize(h.output_buffer().width() >= 32).gpu_tile(x, y, xi, yi, 32, 2);
    h.specialize(mode == 1).gpu_tile(x, y, xi, yi, 2, 2);
    h.specialize(mode == 2).gpu_tile(x, y, xi, yi, 8, 8);
    h.specialize_fail("mode must be 1 or 2");

    for (int i = 0; i < 8; i++) {
        on_device.set((i & 1) != 0);
        mode.set(i & 2 ? 2 : 1);
        Buffer<int> out = h.realize({i & 4 ? 40 : 20, 24});
        for (int y = 0; y < out.height(); y++) {
            for (int x = 0; x < out.width(); x++) {
                const int correct = mode.get() == 1 ? 4 * (x + y) + 4 : 6 * (x + y) + 9;
                if (out(x, y) != correct) {
                    fprintf(stderr, "run %d: out(%d, %d) = %d\n", i, x, y, out(x, y));
                    return 1;
                }
            }
        }
    }
    printf("Success!\n");
}
