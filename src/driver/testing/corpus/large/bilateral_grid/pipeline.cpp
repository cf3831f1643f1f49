#include "Halide.h"

namespace {

class BilateralGrid : public Halide::Generator<BilateralGrid> {
public:
    GeneratorParam<int> s_sigma{"s_sigma", 8};

    Input<Buffer<float, 2>> input{"input"};
    Input<float> r_sigma{"r_sigma"};
    Output<Buffer<float, 2>> filtered{"filtered"};

    void generate() {
        Func clamped = Halide::BoundaryConditions::repeat_edge(input);

        // Splat: channel 0 sums intensities and channel 1 counts them.
        cell = RDom(0, s_sigma, 0, s_sigma);
        Expr sample = clamped(x * s_sigma + cell.x - s_sigma / 2, y * s_sigma + cell.y - s_sigma / 2);
        sample = clamp(sample, 0.0f, 1.0f);
        Expr bin = cast<int>(sample * (1.0f / r_sigma) + 0.5f);

        grid(x, y, z, c) = 0.0f;
        grid(x, y, bin, c) += mux(c, {sample, 1.0f});

        blur_z(x, y, z, c) = binomial([&](int d) { return grid(x, y, z + d, c); });
        blur_x(x, y, z, c) = binomial([&](int d) { return blur_z(x + d, y, z, c); });
        blur_y(x, y, z, c) = binomial([&](int d) { return blur_x(x, y + d, z, c); });

        // Slice with trilinear weights.
        Expr depth = clamp(input(x, y), 0.0f, 1.0f) * (1.0f / r_sigma);
        Expr z0 = cast<int>(depth);
        Expr zf = depth - z0;
        Expr xf = cast<float>(x % s_sigma) / s_sigma;
        Expr yf = cast<float>(y % s_sigma) / s_sigma;
        Expr x0 = x / s_sigma;
        Expr y0 = y / s_sigma;
        auto bilinear = [&](Expr plane) {
            return lerp(lerp(blur_y(x0, y0, plane, c), blur_y(x0 + 1, y0, plane, c), xf),
                        lerp(blur_y(x0, y0 + 1, plane, c), blur_y(x0 + 1, y0 + 1, plane, c), xf), yf);
        };
        sliced(x, y, c) = lerp(bilinear(z0), bilinear(z0 + 1), zf);

        filtered(x, y) = sliced(x, y, 0) / sliced(x, y, 1);
    }

    void schedule() {
        input.set_estimates({{0, 1920}, {0, 1080}});
        r_sigma.set_estimate(0.1f);
        grid.set_estimate(z, -2, 16);
        blur_z.set_estimate(z, 0, 12);
        filtered.set_estimates({{0, 1920}, {0, 1080}});

        if (auto_schedule) {
            return;
        }
        if (get_target().has_gpu_feature()) {
            Var xi("xi"), yi("yi"), zi("zi");

            // A thread owns one column of the grid.
            blur_z.compute_root().reorder(c, z, x, y).gpu_tile(x, y, xi, yi, 8, 8);
            grid.reorder(c, z, x, y).compute_at(blur_z, x).gpu_threads(x, y);
            grid.update().reorder(c, cell.x, cell.y, x, y).gpu_threads(x, y).unroll(c);

            // Both channels travel together as a vector of two.
            blur_x.compute_root()
                .reorder(c, x, y, z)
                .reorder_storage(c, x, y, z)
                .vectorize(c)
                .unroll(y, 2, TailStrategy::RoundUp)
                .gpu_tile(x, y, z, xi, yi, zi, 32, 8, 1, TailStrategy::RoundUp);
            blur_y.compute_root()
                .reorder(c, x, y, z)
                .reorder_storage(c, x, y, z)
                .vectorize(c)
                .unroll(y, 2, TailStrategy::RoundUp)
                .gpu_tile(x, y, z, xi, yi, zi, 32, 8, 1, TailStrategy::RoundUp);
            filtered.compute_root().gpu_tile(x, y, xi, yi, 32, 8);
            sliced.compute_at(filtered, xi).vectorize(c);
        } else {
            blur_z.compute_root().reorder(c, z, x, y).parallel(y).vectorize(x, 8).unroll(c);
            grid.compute_at(blur_z, y);
            grid.update().reorder(c, cell.x, cell.y, x, y).unroll(c);
            for (Func f : {blur_x, blur_y}) {
                f.compute_root().reorder(c, x, y, z).parallel(z).vectorize(x, 8).unroll(c);
            }
            filtered.compute_root().parallel(y).vectorize(x, 8);
        }
    }

private:
    Var x{"x"}, y{"y"}, z{"z"}, c{"c"};
    RDom cell;
    Func grid{"grid"}, blur_x{"blur_x"}, blur_y{"blur_y"}, blur_z{"blur_z"}, sliced{"sliced"};

    template<typename Tap>
    static Expr binomial(Tap &&tap) {
        return tap(-2) + tap(-1) * 4 + tap(0) * 6 + tap(1) * 4 + tap(2);
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(BilateralGrid, bilateral_grid)
