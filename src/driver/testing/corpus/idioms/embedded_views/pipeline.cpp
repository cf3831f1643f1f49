#include "Halide.h"
#include <numeric>
using namespace Halide;

int main() {
    Buffer<int> whole(40, 30);
    std::iota(whole.data(), whole.data() + whole.number_of_elements(), 0);

    Buffer<int> window = whole.copy();
    window.crop(0, 5, 20);
    window.crop(1, 3, 14);
    window.translate({-7, -3});
    window.set_host_dirty();

    Buffer<uint8_t> rgb = Buffer<uint8_t>::make_interleaved(16, 12, 3);
    rgb.fill([](int x, int y, int c) { return x + 10 * y + 50 * c; });
    Buffer<uint8_t> green(rgb.get()->sliced(2, 1));

    int16_t taps[] = {1, -2, 5};
    Buffer<int16_t> kernel(taps);
    kernel.set_min(-1);
    kernel.set_host_dirty();

    Buffer<float> turned(12, 16);
    turned.for_each_element([&](const int *at) { turned(at) = at[0] * 0.5f - at[1]; });
    turned.transpose(0, 1);

    Buffer<int> scalar = Buffer<int>::make_scalar();
    scalar() = 9;

    Var x("x"), y("y"), xi, yi;
    RDom r(kernel);
    Func out("out");
    out(x, y) = sum(window(x + r, y) * kernel(r)) + green(x, y) + cast<int>(turned(x, y) * 2) + scalar();
    out.gpu_tile(x, y, xi, yi, 8, 4);

    Buffer<int> result(16, 12);
    out.realize(result);
    result.copy_to_host();
    const int at = 3 * 40 + 7;
    if (result(0, 0) != (at - 1) - 2 * at + 5 * (at + 1) + 50 + 9) return 1;
    printf("Success!\n");
    return EXIT_SUCCESS;
}
