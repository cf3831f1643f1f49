#include "Halide.h"
using namespace Halide;

int main() {
    ImageParam input(Int(16), 1, "input");
    Var x, y, xi, yi;
    const int B = 16, N = 992;

    Func blocks;
    blocks(x, y) = cast<int>(input(clamp(y * B + x, 0, N - 1)));

    Func within;
    RDom r1(0, B);
    within(x, y) = 0;
    within(r1, y) = blocks(r1, y) + within(r1 - 1, y);

    Func before;
    RDom r2(1, N / B - 1);
    before(x) = 0;
    before(r2) = before(r2 - 1) + within(B - 1, r2 - 1);

    Func out("out");
    out(x) = within(x % B, x / B) + before(x / B);

    within.compute_root().gpu_tile(y, yi, 8);
    within.update().gpu_tile(y, yi, 8);
    before.compute_root().gpu_single_thread();
    before.update().gpu_single_thread();
    out.bound(x, 0, N).gpu_tile(x, xi, B);

    Buffer<int16_t> data(1003);
    data.fill(3);
    input.set(data);
    Buffer<int> result = out.realize({N});
    for (int i = 0; i < N; i++) {
        if (result(i) != 3 * (i + 1)) return 1;
    }
    printf("Success!\n");
    return 0;
}
