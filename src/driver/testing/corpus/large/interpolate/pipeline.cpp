#include "Halide.h"

namespace {

std::vector<Halide::Func> numbered(const std::string &prefix, int count) {
    std::vector<Halide::Func> funcs;
    funcs.reserve(count);
    for (int i = 0; i < count; i++) {
        funcs.emplace_back(Halide::Func{prefix + "_" + std::to_string(i)});
    }
    return funcs;
}

class Interpolate : public Halide::Generator<Interpolate> {
public:
    GeneratorParam<int> levels{"levels", 7};

    Input<Buffer<float, 3>> input{"input"};
    Input<Buffer<float, 2>> mask{"mask"};
    Output<Buffer<float, 3>> output{"output"};

    void generate() {
        Var x("x"), y("y"), c("c");

        input.dim(2).set_bounds(0, 3);

        auto down = numbered("down", levels);
        auto down_x = numbered("down_x", levels);
        auto filled = numbered("filled", levels);
        auto up = numbered("up", levels);
        auto up_x = numbered("up_x", levels);

        Func clamped = Halide::BoundaryConditions::repeat_edge(input);
        Func known = Halide::BoundaryConditions::mirror_image(mask);

        // Premultiply, with alpha as a fourth channel.
        Expr opacity = select(known(x, y) > 0.5f, known(x, y), 0.001f);
        down[0](x, y, c) = select(c < 3, clamped(x, y, c) * opacity, opacity);

        for (int l = 1; l < levels; ++l) {
            Func finer = down[l - 1];
            if (l == 4) {
                // Stop the footprint of the coarse levels from growing far past the image.
                Expr w = input.width() / (1 << (l - 1));
                Expr h = input.height() / (1 << (l - 1));
                finer = lambda(x, y, c, finer(clamp(x, 0, w), clamp(y, 0, h), c));
            }
            down_x[l](x, y, c) = (finer(x * 2 - 1, y, c) + 2.0f * finer(x * 2, y, c) + finer(x * 2 + 1, y, c)) * 0.25f;
            down[l](x, y, c) = (down_x[l](x, y * 2 - 1, c) + 2.0f * down_x[l](x, y * 2, c) + down_x[l](x, y * 2 + 1, c)) * 0.25f;
        }

        filled[levels - 1](x, y, c) = down[levels - 1](x, y, c);
        for (int l = levels - 2; l >= 0; --l) {
            up_x[l](x, y, c) = (filled[l + 1](x / 2, y, c) + filled[l + 1]((x + 1) / 2, y, c)) / 2.0f;
            up[l](x, y, c) = (up_x[l](x, y / 2, c) + up_x[l](x, (y + 1) / 2, c)) / 2.0f;
            auto missing = 1.0f - down[l](x, y, 3);
            filled[l](x, y, c) = down[l](x, y, c) + missing * up[l](x, y, c);
        }

        Func normalized("normalized");
        normalized(x, y, c) = filled[0](x, y, c) / filled[0](x, y, 3);

        if (auto_schedule) {
            output = normalized;
        } else if (get_target().has_gpu_feature()) {
            Var yo, yi, xo, xi, ci, xii, yii;
            normalized.bound(x, 0, input.width())
                .bound(y, 0, input.height())
                .bound(c, 0, 3)
                .reorder(c, x, y)
                .tile(x, y, xi, yi, 32, 32, TailStrategy::GuardWithIf)
                .tile(xi, yi, xii, yii, 2, 2)
                .gpu_blocks(x, y)
                .gpu_threads(xi, yi)
                .unroll(xii)
                .unroll(yii)
                .unroll(c);

            for (int l = 1; l < levels; l++) {
                down[l].compute_root().reorder(c, x, y).unroll(c).gpu_tile(x, y, xi, yi, 16, 16);
            }
            for (int l = 3; l < levels; l += 2) {
                filled[l]
                    .compute_root()
                    .reorder(c, x, y)
                    .tile(x, y, xi, yi, 32, 32, TailStrategy::RoundUp)
                    .tile(xi, yi, xii, yii, 2, 2)
                    .gpu_blocks(x, y)
                    .gpu_threads(xi, yi)
                    .unroll(xii)
                    .unroll(yii)
                    .unroll(c);
            }

            up_x[1].compute_at(normalized, x).reorder(c, x, y).tile(x, y, xi, yi, 2, 1).unroll(xi).unroll(yi).unroll(c).gpu_threads(x, y);
            filled[1].compute_at(normalized, x).reorder(c, x, y).tile(x, y, xi, yi, 2, 2).unroll(xi).unroll(yi).unroll(c).gpu_threads(x, y);
            filled[2].compute_at(normalized, x).reorder(c, x, y).unroll(c).gpu_threads(x, y);

            output = normalized;
        } else {
            Var xi, yi;
            for (int l = 1; l < levels - 1; ++l) {
                down[l].compute_root().parallel(y, 8).vectorize(x, 4);
                filled[l].compute_root().parallel(y, 8).unroll(x, 2).unroll(y, 2).vectorize(x, 8);
            }
            normalized.reorder(c, x, y).bound(c, 0, 3).unroll(c).tile(x, y, xi, yi, 2, 2).unroll(xi).unroll(yi).parallel(y, 8);
            output = normalized;
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Interpolate, interpolate)
