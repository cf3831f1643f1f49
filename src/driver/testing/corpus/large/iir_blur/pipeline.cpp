// A low-pass filter of the first order, run forwards and backwards along each axis.

#include "Halide.h"

using namespace Halide;
using namespace Halide::BoundaryConditions;

namespace {

Var x, y, c;

enum class Style { Unscheduled, Cpu, Gpu };

// Blurs the columns of an image and returns the transpose of the result.
Func blur_and_transpose(Func source, Expr height, Expr alpha, Style style, const Target &target) {
    Func blur("blur");

    blur(x, y, c) = undef<float>();
    blur(x, 0, c) = source(x, 0, c);

    RDom row(1, height - 1);
    blur(x, row, c) = (1 - alpha) * blur(x, row - 1, c) + alpha * source(x, row, c);

    Expr mirrored = height - row - 1;
    blur(x, mirrored, c) = (1 - alpha) * blur(x, mirrored + 1, c) + alpha * blur(x, mirrored, c);

    Func transposed("transposed");
    transposed(x, y, c) = blur(y, x, c);

    switch (style) {
    case Style::Unscheduled:
        break;
    case Style::Cpu: {
        const int lanes = target.natural_vector_size<float>();
        Var xo, yo, t;
        transposed.compute_root()
            .tile(x, y, xo, yo, x, y, lanes, lanes * 2)
            .vectorize(x)
            .parallel(yo)
            .parallel(c);
        blur.compute_at(transposed, yo);
        for (int i = 1; i < blur.num_update_definitions(); i++) {
            blur.update(i).reorder(x, row).vectorize(x);
        }
        break;
    }
    case Style::Gpu: {
        // A scan has only its columns to run in parallel, so blocks are narrow.
        const int warp = 32;
        Var xi, yi;
        RVar chunk, step;

        blur.compute_root();
        blur.update(0)
            .split(x, x, xi, warp)
            .gpu_blocks(x, c)
            .gpu_lanes(xi);
        blur.update(1)
            .split(x, x, xi, warp)
            .split(row, chunk, step, 8)
            .reorder(step, xi, chunk, x, c)
            .unroll(step)
            .gpu_blocks(x, c)
            .gpu_threads(xi);
        blur.update(2)
            .split(x, x, xi, warp)
            .gpu_blocks(x, c)
            .gpu_threads(xi);

        // The scan reads a padded copy, so that its last block needs no guard.
        source.in(blur).compute_root().gpu_tile(source.args()[0], source.args()[1], xi, yi, warp, 4);

        // Reads and writes both run along rows; the tile turns in shared memory.
        transposed.compute_root()
            .tile(x, y, xi, yi, warp, warp)
            .split(yi, yi, Var("rows"), 4)
            .unroll(Var("rows"))
            .gpu_blocks(x, y, c)
            .gpu_threads(xi, yi);
        blur.in()
            .compute_at(transposed, x)
            .store_in(MemoryType::GPUShared)
            .align_storage(x, warp + 1)
            .split(y, y, yi, 4)
            .unroll(yi)
            .gpu_threads(x, y);
        break;
    }
    }

    return transposed;
}

class IirBlur : public Generator<IirBlur> {
public:
    Input<Buffer<float, 3>> input{"input"};
    // The weight of the newest sample.
    Input<float> alpha{"alpha", 0.5f, 0.0f, 1.0f};

    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Expr width = input.width();
        Expr height = input.height();

        const Style style = auto_schedule                  ? Style::Unscheduled :
                            get_target().has_gpu_feature() ? Style::Gpu :
                                                             Style::Cpu;

        Func columns = blur_and_transpose(repeat_edge(input), height, alpha, style, get_target());

        Func turned("turned");
        turned(x, y, c) = columns(min(x, height - 1), y, c);
        Func both = blur_and_transpose(turned, width, alpha, style, get_target());

        output = both;

        input.dim(0).set_estimate(0, 1920).dim(1).set_estimate(0, 1080).dim(2).set_estimate(0, 3);
        alpha.set_estimate(0.1f);
        output.dim(0).set_estimate(0, 1920).dim(1).set_estimate(0, 1080).dim(2).set_estimate(0, 3);
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(IirBlur, iir_blur)
