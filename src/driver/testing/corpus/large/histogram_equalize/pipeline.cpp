#include "Halide.h"

#include <array>

namespace {

using namespace Halide::ConciseCasts;

// Fixed-point colour weights, scaled by 256.
struct Weights {
    std::array<int, 3> of;
    int offset = 0;

    Halide::Expr operator()(const std::array<Halide::Expr, 3> &pixel) const {
        Halide::Expr total = 128;
        for (size_t i = 0; i < of.size(); ++i) {
            total += of[i] * i32(pixel[i]);
        }
        return (total >> 8) + offset;
    }
};

const Weights kLuma{{77, 150, 29}};
const Weights kRedChroma{{128, -107, -21}, 128};
const Weights kBlueChroma{{-43, -85, 128}, 128};

class HistogramEqualize : public Halide::Generator<HistogramEqualize> {
public:
    Input<Buffer<uint8_t, 3>> input{"input"};
    Output<Buffer<uint8_t, 3>> output{"output"};
    Output<Buffer<int32_t, 1>> counts{"counts"};

    void generate() {
        Var x("x"), y("y"), c("c");

        const std::array<Expr, 3> pixel = {input(x, y, 0), input(x, y, 1), input(x, y, 2)};
        Func Y("Y"), Cr("Cr"), Cb("Cb");
        Y(x, y) = u8_sat(kLuma(pixel));
        Cr(x, y) = kRedChroma(pixel);
        Cb(x, y) = kBlueChroma(pixel);

        Func histogram("histogram");
        RDom all(0, input.width(), 0, input.height());
        histogram(x) = 0;
        histogram(Y(all.x, all.y)) += 1;

        Func cumulative("cumulative");
        RDom bin(1, 255);
        cumulative(x) = histogram(0);
        cumulative(bin.x) = cumulative(bin.x - 1) + histogram(bin.x);

        Func level("level");
        level(x) = cumulative(x) * 255 / (input.width() * input.height());

        Func equalized("equalized");
        equalized(x, y) = level(Y(x, y));

        Expr red = equalized(x, y) + (359 * (Cr(x, y) - 128) >> 8);
        Expr green = equalized(x, y) - ((88 * (Cb(x, y) - 128) + 183 * (Cr(x, y) - 128)) >> 8);
        Expr blue = equalized(x, y) + (454 * (Cb(x, y) - 128) >> 8);
        output(x, y, c) = u8_sat(mux(c, {red, green, blue}));
        counts(x) = histogram(x);

        counts.dim(0).set_bounds(0, 256);
        cumulative.bound(x, 0, 256);

        Var row("row");
        Func rows = histogram.update().rfactor(all.y, row);

        if (get_target().has_gpu_feature()) {
            Var xi("xi"), yi("yi");
            RVar rxo("rxo"), rxi("rxi");

            // One block to a row, whose threads count into shared memory.
            rows.in().compute_root().split(x, x, xi, 64).reorder(xi, x, row).gpu_blocks(row).gpu_threads(xi);
            rows.compute_at(rows.in(), row).split(x, x, xi, 64).gpu_threads(xi);
            if (!get_target().has_feature(Target::Metal)) {
                rows.update().split(all.x, rxo, rxi, 16).reorder(rxi, rxo).atomic().gpu_threads(rxi);
            }

            histogram.compute_root().gpu_tile(x, xi, 16).update().gpu_tile(x, xi, 16);
            cumulative.compute_at(level, Var::outermost());
            level.compute_root().gpu_single_thread();
            counts.gpu_tile(x, xi, 32);

            output.compute_root().reorder(c, x, y).bound(c, 0, 3).unroll(c).gpu_tile(x, y, xi, yi, 32, 4);
            for (Func *f : {&Cr, &Cb, &equalized}) {
                f->compute_at(output, xi);
            }
        } else {
            const int lanes = natural_vector_size<int>();
            rows.compute_root().vectorize(x, lanes).update().parallel(row);
            histogram.compute_root().vectorize(x, lanes).update().vectorize(x, lanes);
            cumulative.compute_root();
            output.reorder(c, x, y).bound(c, 0, 3).unroll(c).parallel(y, 8).vectorize(x, lanes * 2);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(HistogramEqualize, histogram_equalize)
