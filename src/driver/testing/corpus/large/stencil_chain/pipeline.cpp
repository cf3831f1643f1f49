#include "Halide.h"

namespace {

class StencilChain : public Halide::Generator<StencilChain> {
public:
    GeneratorParam<int> stencils{"stencils", 32, 1, 100};

    Input<Buffer<uint16_t, 2>> input{"input"};
    Output<Buffer<uint16_t, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y");

        std::vector<Func> stages;
        stages.push_back(Halide::BoundaryConditions::repeat_edge(input));

        for (int s = 0; s < (int)stencils; s++) {
            Func stage("stage_" + std::to_string(s));
            Expr total = cast<uint16_t>(0);
            for (int i = -2; i <= 2; i++) {
                for (int j = -2; j <= 2; j++) {
                    total += ((i + 3) * (j + 4) + (i == j)) * stages.back()(x + i, y + j);
                }
            }
            stage(x, y) = total;
            stages.push_back(stage);
        }

        output(x, y) = stages.back()(x, y);

        {
            const int width = 1920, height = 1080;
            input.set_estimates({{0, width}, {0, height}});
            output.set_estimates({{0, width}, {0, height}});
        }

        if (auto_schedule) {
            // Nothing to do.
        } else if (get_target().has_gpu_feature()) {
            Var xi, yi, xii, yii;

            // The last stencil is inlined into the output, which takes its place.
            stages.pop_back();
            stages.push_back(output);

            const int group_size = 2;
            for (size_t last = stages.size() - 1; last >= group_size; last -= group_size) {
                Func &out = stages[last];
                Func middle = stages[last - 1];
                Func source = stages[last - group_size];

                // Each thread makes a 2x2 quad.
                out.compute_root()
                    .gpu_tile(x, y, xi, yi, 28, 12)
                    .tile(xi, yi, xii, yii, 2, 2)
                    .unroll(xii)
                    .unroll(yii);

                middle.compute_at(out, x)
                    .tile(x, y, xi, yi, 2, 2)
                    .unroll(xi)
                    .unroll(yi)
                    .gpu_threads(x, y);

                // The quad's 6x6 footprint goes to registers first.
                middle.in()
                    .compute_at(out, xi)
                    .vectorize(x, 2)
                    .unroll(x)
                    .unroll(y);

                // The group's input is staged in shared memory, then in registers too.
                auto args = source.args();
                source.in()
                    .compute_at(out, x)
                    .tile(args[0], args[1], xi, yi, 2, 2)
                    .vectorize(xi)
                    .unroll(yi)
                    .gpu_threads(args[0], args[1]);
                source.in()
                    .in()
                    .compute_at(middle, x)
                    .vectorize(args[0], 2)
                    .unroll(args[0])
                    .unroll(args[1]);
            }
        } else {
            Var xo, yo, xi, yi, tile;
            const int lanes = natural_vector_size<uint16_t>();
            const int group_size = 11;
            const int last_stage = (int)stages.size() - 1;
            for (int j = last_stage; j > 0; j -= group_size) {
                Func out = (j == last_stage) ? output : stages[j];
                out.compute_root()
                    .tile(x, y, xo, yo, xi, yi, 64, 32)
                    .fuse(xo, yo, tile)
                    .parallel(tile)
                    .vectorize(xi, lanes);
                for (int i = std::max(0, j - group_size + 1); i < j; i++) {
                    stages[i].store_at(out, tile).compute_at(out, yi).vectorize(stages[i].args()[0], lanes);
                }
            }
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(StencilChain, stencil_chain)
