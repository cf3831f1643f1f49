// The habits of Halide's image-pyramid applications.
#include "Halide.h"
#include "halide_trace_config.h"

namespace {

constexpr int deepest = 12;

class Pyramid : public Halide::Generator<Pyramid> {
public:
    GeneratorParam<int> depth{"depth", 4, 1, deepest};
    GeneratorParam<float> gain{"gain", 1.5f};
    GeneratorParam<bool> sharp{"sharp", false};
    Input<Buffer<uint16_t, 3>> input{"input"};
    Input<int> shades{"shades"};
    Input<float> strength{"strength"};
    Output<Buffer<uint16_t, 3>> output{"output"};

    void generate() {
        const int count = depth;
        Var c("c"), k("k");
        Func edge = Halide::BoundaryConditions::repeat_edge(input);
        Func grey;
        grey(x, y) = (edge(x, y, 0) + edge(x, y, 1)) / 65535.0f * gain;
        Func down[deepest], up[deepest];
        down[0](x, y, k) = grey(x, y) + strength * k / cast<float>(shades - 1);
        for (int j = 1; j < count; j++) {
            down[j](x, y, k) = shrink(down[j - 1])(x, y, k);
        }
        up[count - 1](x, y) = down[count - 1](x, y, 0);
        for (int j = count - 2; j >= 0; j--) {
            Expr shade = clamp(cast<int>(grey(x, y)), 0, shades - 2);
            up[j](x, y) = up[j + 1](x / 2, y / 2) + (sharp ? 2 : 1.0f) * down[j](x, y, shade);
        }
        output(x, y, c) = cast<uint16_t>(clamp(up[0](x, y), 0.0f, 1.0f) * 65535.0f);

        input.set_estimates({{0, 1536}, {0, 2560}, {0, 3}});
        shades.set_estimate(8);
        output.dim(0).set_estimate(0, 1536).dim(1).set_estimate(0, 2560);

        if (using_autoscheduler()) {
        } else if (get_target().has_gpu_feature()) {
            Var xi, yi;
            output.compute_root().gpu_tile(x, y, xi, yi, 16, 8);
            for (int j = 0; j < depth; j++) {
                int w = 16, h = 8;
                if (j > 2) w = h = 2;
                if (j > 0) down[j].compute_root().reorder(k, x, y).gpu_tile(x, y, xi, yi, w, h);
                up[j].compute_root().gpu_tile(x, y, xi, yi, w, h);
            }
        } else if (get_target().has_feature(Target::HVX)) {
            output.hexagon().prefetch(Halide::Internal::whatever());
        } else {
            output.parallel(y).vectorize(x, natural_vector_size<float>());
        }

        Halide::Trace::FuncConfig cfg;
        cfg.pos = {30, 100};
        cfg.pos.x += 5;
        cfg.strides = {{1, 0}, {0, 1}};
        cfg.labels = {{"input"}};
        cfg.labels.push_back({"level " + std::to_string(depth), {0, -10}, 5});
        input.add_trace_tag(cfg.to_trace_tag());
        output.add_trace_tag(cfg.to_trace_tag());
    }

private:
    Var x, y;

    Func shrink(Func f) {
        using Halide::_;
        Func across, both;
        across(x, y, _) = (f(2 * x - 1, y, _) + 2.0f * f(2 * x, y, _)) / 3.0f;
        both(x, y, _) = (across(x, 2 * y - 1, _) + 2.0f * across(x, 2 * y, _)) / 3.0f;
        return both;
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Pyramid, pyramid)
