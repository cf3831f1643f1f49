#include "Halide.h"
using namespace Halide;

int main(int argc, char **argv) {
    ImageParam in(UInt(8), 2, "in");
    Var x, y;

    Func in_func;
    in_func(x, y) = in(x, y);
    Func out("out");
    out(x, y) = in_func(y, x);

    Var xi, yi, xo, yo, xii, xio, yii, yio, tile_idx, subtile_idx;
    out.tile(x, y, xo, yo, xi, yi, 16, 16)
        .fuse(xo, yo, tile_idx)
        .tile(xi, yi, xio, yio, xii, yii, 8, 8)
        .fuse(xio, yio, subtile_idx)
        .gpu_blocks(subtile_idx, tile_idx)
        .gpu_threads(xii, yii);
    in_func.compute_at(out, subtile_idx).gpu_threads(x, y);

    Buffer<uint8_t> input(64, 48);
    lambda(x, y, cast<uint8_t>(x * 17 + y)).compute_root();
    input.for_each_element([&](int i, int j) { input(i, j) = (uint8_t)(i * 17 + j); });
    in.set(input);

    Buffer<uint8_t> output = out.realize({48, 64});
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 48; x++) {
            uint8_t correct = y * 17 + x;
            if (output(x, y) != correct) return -1;
        }
    }
    printf("Success!\n");
    return 0;
}
