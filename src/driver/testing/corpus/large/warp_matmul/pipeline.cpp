#include "Halide.h"

using namespace Halide;

namespace {

void fix_square(OutputImageParam matrix, int size) {
    matrix.set_host_alignment(16)
        .dim(0)
        .set_bounds(0, size)
        .dim(1)
        .set_bounds(0, size)
        .set_stride(size);
}

class WarpMatMul : public Halide::Generator<WarpMatMul> {
public:
    GeneratorParam<int> size{"size", 64};
    Input<Buffer<float, 2>> left{"left"};
    Input<Buffer<float, 2>> right{"right"};

    Output<Buffer<float, 2>> out{"out"};

    void generate() {
        Var x("x"), y("y");

        Func A = BoundaryConditions::constant_exterior(left, 0.0f);
        Func B = BoundaryConditions::repeat_image(right);

        Func product("product");
        RDom r(0, size);
        product(x, y) += A(x, r) * B(r, y);
        out(x, y) = product(x, y);

        Var xi, yi, xio, xii, yii, xo, yo, x_pair, xiio, ty;
        RVar rxo, rxi;

        if (auto_schedule) {
            out.dim(0).set_estimate(0, size).dim(1).set_estimate(0, size);
        } else {
            out.bound(x, 0, size)
                .bound(y, 0, size)
                .tile(x, y, xi, yi, 64, 16)
                .tile(xi, yi, xii, yii, 2, 4)
                .gpu_blocks(x, y)
                .gpu_threads(yi)
                .gpu_lanes(xi)
                .unroll(xii)
                .unroll(yii);

            // The accumulators stay in the registers of the lane that stores them.
            product.store_in(MemoryType::Register)
                .compute_at(out, x)
                .split(x, xo, xi, 64, TailStrategy::RoundUp)
                .split(y, ty, y, 4)
                .split(xi, xio, xii, 2)
                .gpu_threads(ty)
                .gpu_lanes(xio)
                .unroll(xii)
                .unroll(xo)
                .unroll(y)
                .update()
                .split(x, xo, xi, 64, TailStrategy::RoundUp)
                .split(y, ty, y, 4)
                .split(xi, xio, xii, 2)
                .split(r.x, rxo, rxi, 32)
                .reorder(xii, xio, y, xo, rxi, rxo, ty)
                .gpu_threads(ty)
                .gpu_lanes(xio)
                .unroll(xii)
                .unroll(xo)
                .unroll(y)
                .unroll(rxi, 4);

            // Each lane loads a part of B, and reads the other parts from its neighbours.
            Var Bx = B.in().args()[0], By = B.in().args()[1];
            B.in()
                .compute_at(product, rxo)
                .split(Bx, xo, xi, 32)
                .gpu_lanes(xi)
                .unroll(xo)
                .unroll(By);

            A.in()
                .compute_at(product, rxi)
                .split(_0, xo, xi, 64, TailStrategy::RoundUp)
                .split(xi, xio, xii, 2)
                .gpu_lanes(xio)
                .unroll(xii)
                .unroll(xo)
                .unroll(_1);

            fix_square(out, size);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(WarpMatMul, warp_matmul)
