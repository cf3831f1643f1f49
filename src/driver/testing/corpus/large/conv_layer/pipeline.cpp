#include "Halide.h"

namespace {

using namespace Halide;

struct Shape {
    int batch, channels_in, channels_out, width, height;
};

// Small whole numbers, so that every order of summation gives the same result.
Buffer<float> pattern(const std::vector<int> &sizes, const std::string &name, uint32_t seed) {
    Buffer<float> buffer(sizes, name);
    buffer.for_each_value([&seed](float &value) {
        seed = seed * 1664525u + 1013904223u;
        value = static_cast<float>(int(seed >> 28) - 8);
    });
    return buffer;
}

class ConvolutionLayer : public Halide::Generator<ConvolutionLayer> {
public:
    Output<Buffer<float, 4>> relu{"relu"};

    void generate() {
        constexpr Shape shape{2, 8, 32, 10, 8};
        const auto [N, CI, CO, W, H] = shape;

        Buffer<float> activations = pattern({CI, W + 2, H + 2, N}, "activations", 1);
        Buffer<float> weights = pattern({CO, 3, 3, CI}, "weights", 2);
        Buffer<float> bias = pattern({CO}, "bias", 3);

        Var x("x"), y("y"), c("c"), n("n");

        Func input("input"), filter("filter");
        input(_) = activations(_);
        filter(_) = weights(_);

        Func conv("conv");
        RDom r(0, CI, 0, 3, 0, 3);
        conv(c, x, y, n) = bias(c);
        conv(c, x, y, n) += filter(c, r.y, r.z, r.x) * input(r.x, x + r.y, y + r.z, n);

        relu(c, x, y, n) = max(0, conv(c, x, y, n));

        // The sizes are fixed, so every stride is a constant.
        relu.dim(0).set_bounds(0, CO).set_stride(1);
        relu.dim(1).set_bounds(0, W).set_stride(CO);
        relu.dim(2).set_bounds(0, H).set_stride(CO * W);
        relu.dim(3).set_bounds(0, N).set_stride(CO * H * W);

        if (auto_schedule) {
            relu.set_estimates({{0, CO}, {0, W}, {0, H}, {0, N}});
        } else if (get_target().has_gpu_feature()) {
            Var ni, no, xi, xo, yi, yo, ci, co, t;
            RVar rxo, rxi, rxii;

            // A lane owns two channels of a 5x4 patch.
            relu.compute_root()
                .split(x, xo, xi, 5)
                .split(y, yo, yi, 4)
                .split(c, co, ci, 16)
                .reorder(xi, yi, ci, xo, yo, co, n)
                .gpu_lanes(ci)
                .unroll(xi)
                .unroll(yi)
                .fuse(co, n, t)
                .gpu_blocks(xo, yo, t);

            conv.compute_at(relu, xo)
                .store_in(MemoryType::Register)
                .gpu_lanes(c)
                .unroll(x)
                .unroll(y)
                .update()
                .split(r.x, rxo, rxi, 4)
                .split(rxi, rxi, rxii, 2)
                .reorder(c, rxii, x, y, r.y, r.z, rxi, rxo)
                .gpu_lanes(c)
                .unroll(x)
                .unroll(y)
                .unroll(r.y)
                .unroll(r.z)
                .unroll(rxii);

            input.in()
                .compute_at(conv, rxo)
                .vectorize(_0, 2)
                .split(_1, xo, xi, 4)
                .fuse(_0, xi, t)
                .gpu_lanes(t)
                .unroll(xo)
                .unroll(_2);
        } else {
            const int lanes = natural_vector_size<float>();
            Var co, ci, xo, xi;
            relu.split(c, co, ci, lanes * 2)
                .split(x, xo, xi, 5)
                .reorder(ci, xi, xo, y, n, co)
                .vectorize(ci, lanes)
                .unroll(ci)
                .unroll(xi)
                .parallel(y)
                .parallel(n);
            conv.compute_at(relu, xo).vectorize(c, lanes).unroll(c).unroll(x);
            conv.update().reorder(c, x, y, r.x, r.y, r.z, n).vectorize(c, lanes).unroll(c).unroll(x).unroll(r.x, 2);
            filter.in().compute_at(conv, r.x).vectorize(_0, lanes).unroll(_0).unroll(_3);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(ConvolutionLayer, conv_layer)
