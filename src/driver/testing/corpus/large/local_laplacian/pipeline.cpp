#include "Halide.h"

namespace {

using namespace Halide::ConciseCasts;

constexpr int kMaxDepth = 20;

class LocalLaplacian : public Halide::Generator<LocalLaplacian> {
public:
    GeneratorParam<int> depth{"depth", 8, 1, kMaxDepth};

    Input<Buffer<uint8_t, 3>> input{"input"};
    Input<int> levels{"levels"};
    Input<float> alpha{"alpha"};
    Input<float> beta{"beta"};
    Output<Buffer<uint16_t, 3>> output{"output"};

    void generate() {
        const int N = depth;

        // How much detail to add, by distance from the level's own intensity.
        Func remap;
        Expr distance = cast<float>(x) / 256.0f;
        remap(x) = alpha * distance * exp(-distance * distance / 2.0f);

        Func clamped = Halide::BoundaryConditions::repeat_edge(input);

        Func unit;
        unit(x, y, c) = clamped(x, y, c) / 255.0f;

        Func luma;
        luma(x, y) = 0.299f * unit(x, y, 0) + 0.587f * unit(x, y, 1) + 0.114f * unit(x, y, 2);

        // One remapped image for each intensity level k, and its Gaussian pyramid.
        Func remapped[kMaxDepth];
        Expr centre = k * (1.0f / (levels - 1));
        Expr entry = luma(x, y) * cast<float>(levels - 1) * 256.0f;
        entry = clamp(cast<int>(entry), 0, (levels - 1) * 256);
        remapped[0](x, y, k) = beta * (luma(x, y) - centre) + centre + remap(entry - 256 * k);
        for (int j = 1; j < N; j++) {
            remapped[j](x, y, k) = halve(remapped[j - 1])(x, y, k);
        }

        Func bands[kMaxDepth];
        bands[N - 1](x, y, k) = remapped[N - 1](x, y, k);
        for (int j = N - 2; j >= 0; j--) {
            bands[j](x, y, k) = remapped[j](x, y, k) - enlarge(remapped[j + 1])(x, y, k);
        }

        Func guide[kMaxDepth];
        guide[0](x, y) = luma(x, y);
        for (int j = 1; j < N; j++) {
            guide[j](x, y) = halve(guide[j - 1])(x, y);
        }

        // Each coefficient comes from the two levels nearest to the guide's intensity.
        Func chosen[kMaxDepth];
        for (int j = 0; j < N; j++) {
            Expr position = guide[j](x, y) * cast<float>(levels - 1);
            Expr below = clamp(cast<int>(position), 0, levels - 2);
            Expr weight = position - cast<float>(below);
            chosen[j](x, y) = (1.0f - weight) * bands[j](x, y, below) + weight * bands[j](x, y, below + 1);
        }

        Func collapsed[kMaxDepth];
        collapsed[N - 1](x, y) = chosen[N - 1](x, y);
        for (int j = N - 2; j >= 0; j--) {
            collapsed[j](x, y) = enlarge(collapsed[j + 1])(x, y) + chosen[j](x, y);
        }

        Func colour;
        float epsilon = 0.01f;
        colour(x, y, c) = collapsed[0](x, y) * (unit(x, y, c) + epsilon) / (luma(x, y) + epsilon);

        output(x, y, c) = u16(clamp(colour(x, y, c), 0.0f, 1.0f) * 4095.0f);

        input.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
        levels.set_estimate(8);
        alpha.set_estimate(1);
        beta.set_estimate(1);
        output.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});

        if (auto_schedule) {
            // The autoscheduler decides.
        } else if (get_target().has_gpu_feature()) {
            Var xi, yi;
            remap.compute_root();
            output.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
            for (int j = 0; j < N; j++) {
                int tile_w = 16, tile_h = 8;
                if (j > 3) {
                    tile_w = 2;
                    tile_h = 2;
                }
                if (j > 0) {
                    guide[j].compute_root().gpu_tile(x, y, xi, yi, tile_w, tile_h);
                    remapped[j].compute_root().reorder(k, x, y).gpu_tile(x, y, xi, yi, tile_w, tile_h);
                }
                collapsed[j].compute_root().gpu_tile(x, y, xi, yi, tile_w, tile_h);
            }
        } else {
            Var strip;
            remap.compute_root();
            output.reorder(c, x, y).split(y, strip, y, 32).parallel(strip).vectorize(x, 8);
            luma.compute_root().parallel(y, 32).vectorize(x, 8);
            for (int j = 1; j < std::min(N, 5); j++) {
                guide[j].compute_root().parallel(y, 32).vectorize(x, 8);
                remapped[j].compute_root().reorder_storage(x, k, y).reorder(k, y).parallel(y, 8).vectorize(x, 8);
                collapsed[j].store_at(output, strip).compute_at(output, y).fold_storage(y, 8).vectorize(x, 8);
            }
            collapsed[0].compute_at(output, y).vectorize(x, 8);
            for (int j = 5; j < N; j++) {
                guide[j].compute_root();
                remapped[j].compute_root().parallel(k);
                collapsed[j].compute_root();
            }
        }
    }

private:
    Var x, y, c, k;

    Func halve(Func f) {
        using Halide::_;
        Func tall, small;
        tall(x, y, _) = (f(2 * x - 1, y, _) + 3.0f * (f(2 * x, y, _) + f(2 * x + 1, y, _)) + f(2 * x + 2, y, _)) / 8.0f;
        small(x, y, _) = (tall(x, 2 * y - 1, _) + 3.0f * (tall(x, 2 * y, _) + tall(x, 2 * y + 1, _)) + tall(x, 2 * y + 2, _)) / 8.0f;
        return small;
    }

    Func enlarge(Func f) {
        using Halide::_;
        Func wide, large;
        wide(x, y, _) = lerp(f((x + 1) / 2, y, _), f((x - 1) / 2, y, _), ((x % 2) * 2 + 1) / 4.0f);
        large(x, y, _) = 0.25f * wide(x, (y / 2) - 1 + 2 * (y % 2), _) + 0.75f * wide(x, y / 2, _);
        return large;
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(LocalLaplacian, local_laplacian)
