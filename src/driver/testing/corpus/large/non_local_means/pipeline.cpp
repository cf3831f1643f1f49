#include "Halide.h"

namespace {

using namespace Halide;

class NonLocalMeans : public Halide::Generator<NonLocalMeans> {
public:
    Input<Buffer<float, 3>> input{"input"};
    Input<int> patch_size{"patch_size"};
    Input<int> search_area{"search_area"};
    Input<float> sigma{"sigma"};

    Output<Buffer<float, 3>> denoised{"denoised"};

    void generate() {
        Var x("x"), y("y"), c("c"), dx("dx"), dy("dy");

        Expr falloff = -1.0f / (sigma * sigma * patch_size * patch_size);

        Func clamped = BoundaryConditions::repeat_edge(input);

        // The squared difference between the image and a shifted copy of it.
        Func channel_error("channel_error");
        channel_error(x, y, dx, dy, c) = pow(clamped(x, y, c) - clamped(x + dx, y + dy, c), 2);

        RDom channels(0, 3);
        Func error("error");
        error(x, y, dx, dy) = sum(channel_error(x, y, dx, dy, channels));

        // A box blur of it compares whole patches.
        RDom patch(-(patch_size / 2), patch_size);
        Func column_error("column_error");
        column_error(x, y, dx, dy) = sum(error(x, y + patch, dx, dy));

        Func patch_error("patch_error");
        patch_error(x, y, dx, dy) = sum(column_error(x + patch, y, dx, dy));

        Func weight("weight");
        weight(x, y, dx, dy) = fast_exp(patch_error(x, y, dx, dy) * falloff);

        // A fourth channel of ones gathers the total weight.
        Func homogeneous("homogeneous");
        homogeneous(x, y, c) = mux(c, {clamped(x, y, 0), clamped(x, y, 1), clamped(x, y, 2), 1.0f});

        RDom search(-(search_area / 2), search_area, -(search_area / 2), search_area);
        Func total("total");
        total(x, y, c) += weight(x, y, search.x, search.y) * homogeneous(x + search.x, y + search.y, c);

        denoised(x, y, c) = clamp(total(x, y, c) / total(x, y, 3), 0.0f, 1.0f);

        denoised.dim(2).set_bounds(0, 3);

        input.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
        patch_size.set_estimate(7);
        search_area.set_estimate(7);
        sigma.set_estimate(0.12f);
        denoised.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});

        Var tx("tx"), ty("ty"), xi("xi"), yi("yi");

        if (auto_schedule) {
            // Nothing to do.
        } else if (get_target().has_gpu_feature()) {
            // With a 7-pixel patch, the halo brings a 22-pixel tile close to 32.
            denoised.compute_root()
                .reorder(c, x, y)
                .unroll(c)
                .gpu_tile(x, y, xi, yi, 22, 8);

            total.compute_at(denoised, x)
                .reorder(c, x, y)
                .bound(c, 0, 4)
                .unroll(c)
                .gpu_threads(x, y)
                .update()
                .reorder(c, x, y, search.x, search.y)
                .unroll(c)
                .gpu_threads(x, y);

            // The search loops are outside the thread loops, so each step has its own barriers.
            column_error.compute_at(total, search.x)
                .gpu_threads(x, y);
            error.compute_at(total, search.x)
                .gpu_threads(x, y);
        } else {
            const int lanes = natural_vector_size<float>();
            denoised.compute_root()
                .reorder(c, x, y)
                .tile(x, y, tx, ty, x, y, 16, 8)
                .parallel(ty)
                .vectorize(x, lanes);
            column_error.compute_at(denoised, tx).reorder(y, x).vectorize(x, lanes);
            error.compute_at(denoised, tx).vectorize(x, lanes);
            total.compute_at(denoised, x).reorder(c, x, y).bound(c, 0, 4).unroll(c).vectorize(x, lanes);
            total.update(0).reorder(c, x, y, search.x, search.y).unroll(c).vectorize(x, lanes);
            patch_error.compute_at(total, x).vectorize(x, lanes);
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(NonLocalMeans, non_local_means)
