#include "Halide.h"

namespace {

using namespace Halide;
using namespace Halide::BoundaryConditions;

class SeparableConvolution : public Generator<SeparableConvolution> {
public:
    // [channel, x, y]
    Input<Buffer<float, 3>> input{"input"};
    // [x, y, multiplier, channel modulo ten]
    Input<Buffer<float, 4>> depthwise_filter{"depthwise_filter"};
    // [output channel, input channel]
    Input<Buffer<float, 2>> pointwise_filter{"pointwise_filter"};
    Input<Buffer<float, 1>> bias{"bias"};

    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), d("d");

        Expr pad_width = depthwise_filter.dim(0).extent() / 2;
        Expr pad_height = depthwise_filter.dim(1).extent() / 2;
        Expr multiplier = max(1, pointwise_filter.dim(1).extent() / input.dim(0).extent());

        // Zero padding, written out so that the load itself needs no branch.
        Func padded("padded");
        Expr inside = x >= 0 && x < input.dim(1).extent() && y >= 0 && y < input.dim(2).extent();
        Expr clamped_x = clamp(x, 0, input.dim(1).max());
        Expr clamped_y = clamp(y, 0, input.dim(2).max());
        padded(d, x, y) = select(inside, input(min(d, input.dim(0).max()), clamped_x, clamped_y), 0.0f);

        Func depthwise("depthwise");
        RDom window(0, depthwise_filter.dim(0).extent(), 0, depthwise_filter.dim(1).extent());
        RVar rx = window[0], ry = window[1];
        depthwise(d, x, y) += depthwise_filter(rx, ry, d % 6, d % 10) *
                              padded(d / multiplier, x + rx - pad_width, y + ry - pad_height);

        Func pointwise("pointwise");
        RDom rc(0, 20);
        pointwise(d, x, y) = bias(d);
        pointwise(d, x, y) += pointwise_filter(d, rc) * depthwise(rc, x, y);

        output(d, x, y) = max(pointwise(d, x, y), 0.f);

        if (get_target().has_gpu_feature()) {
            Var xi, yi, di, dii, xii, yii;
            RVar ro, ri;

            // A thread makes a 4x2x2 brick of the output.
            output.compute_root()
                .tile({d, x, y}, {di, xi, yi}, {16, 4, 4})
                .tile({di, xi, yi}, {dii, xii, yii}, {4, 2, 2})
                .gpu_threads(di, xi, yi)
                .fuse(y, x, x)
                .gpu_blocks(d, x)
                .unroll(xii)
                .unroll(yii)
                .unroll(dii);

            pointwise.compute_at(output, di)
                .reorder(x, y, d)
                .unroll(x)
                .unroll(y)
                .unroll(d)
                .update()
                .unroll(x)
                .unroll(y)
                .unroll(d)
                .split(rc, ro, ri, 4)
                .reorder(ri, x, y, d, ro)
                .unroll(ri);

            // Both operands of the inner product are loaded as vectors.
            pointwise_filter.in().compute_at(pointwise, ro).vectorize(_0).unroll(_1);
            depthwise.in().in().compute_at(pointwise, ro).vectorize(d).unroll(x).unroll(y);

            // The block shares one depthwise result, which each thread sums in registers.
            depthwise.in()
                .compute_at(output, d)
                .tile({d, x, y}, {di, xi, yi}, {4, 2, 2}, TailStrategy::RoundUp)
                .tile({di, xi, yi}, {dii, xii, yii}, {2, 2, 2})
                .gpu_threads(di, xi, yi)
                .unroll(xii)
                .unroll(yii)
                .unroll(dii);
            depthwise.compute_at(depthwise.in(), di)
                .unroll(x)
                .unroll(y)
                .unroll(d)
                .update()
                .reorder(d, x, y, rx, ry)
                .unroll(x)
                .unroll(y)
                .unroll(d);

            output.specialize(multiplier == 1);
        } else {
            const int lanes = natural_vector_size<float>();
            output.compute_root().vectorize(d, lanes).parallel(y);
            pointwise.compute_at(output, x);
            depthwise.compute_at(output, x);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(SeparableConvolution, separable_conv)
