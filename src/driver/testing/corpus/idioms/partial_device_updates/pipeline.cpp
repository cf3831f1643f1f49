#include "Halide.h"
using namespace Halide;

int main() {
    Var x, y, xi, yi;
    Func f("f");
    RDom box(2, 12, 3, 8), line(0, 10);
    RVar rxi, ryi;

    f(x, y) = x + y;
    f(box.x, box.y) *= 2;
    f(x, 4) = f(x, 5) + 1;
    f(line, line) += 100;
    f(3, y) -= f(4, y);
    f(0, 0) = f(1, 1) + f(3, 4);

    f.gpu_tile(x, y, xi, yi, 8, 8);
    f.update(0).gpu_tile(box.x, box.y, rxi, ryi, 5, 3);
    f.update(2).gpu_blocks(line);
    f.update(3).vectorize(y, 4);
    f.update(4).gpu_single_thread();

    Buffer<int> out(40, 24);
    out.set_min(-7, -2);
    f.realize(out);
    out.copy_to_host();
    if (out(-7, -2) != -9 || out(3, 4) != -2 - 100 || out(0, 0) != 102 - 102) {
        printf("%d %d %d\n", out(-7, -2), out(3, 4), out(0, 0));
        return 1;
    }
    printf("Success!\n");
}
