#include "Halide.h"

namespace {

using namespace Halide::ConciseCasts;

class MaxFilter : public Halide::Generator<MaxFilter> {
public:
    GeneratorParam<int> radius_{"radius", 6};
    Input<Buffer<float, 3>> input_{"input"};
    Output<Buffer<float, 3>> output_{"output"};

    void generate() {
        Var x("x"), y("y"), c("c"), t("t");

        Func input = Halide::BoundaryConditions::repeat_edge(
            input_, {{input_.dim(0).min(), input_.dim(0).extent()}, {input_.dim(1).min(), input_.dim(1).extent()}});

        const int radius = radius_;
        const int slices = (int)(ceilf(logf(radius) / logf(2))) + 1;

        // Slice t holds the maximum of the 2^t samples from y downwards.
        Func doubling("doubling");
        doubling(x, y, c, t) = input(x, y, c);
        RDom r(-radius, input_.height() + radius, 1, slices - 1);
        doubling(x, r.x, c, r.y) = max(doubling(x, r.x, c, r.y - 1),
                                       doubling(x, r.x + clamp((1 << (r.y - 1)), 0, radius * 2), c, r.y - 1));

        // Two overlapping samples of one slice cover a column of any height.
        Func slice_for("slice_for");
        slice_for(t) = i32(floor(log(2 * t + 1) / logf(2)));

        Func column("column");
        Expr slice = clamp(slice_for(t), 0, slices);
        Expr upper = doubling(x, y - t, c, slice);
        Expr lower = doubling(x, y + t + 1 - clamp(1 << slice, 0, 2 * radius), c, slice);
        column(x, y, c, t) = max(upper, lower);

        Func half_height("half_height");
        RDom dy(0, radius + 1);
        half_height(x) = sum(select(x * x + dy * dy < (radius + 0.25f) * (radius + 0.25f), 1, 0));

        RDom dx(-radius, 2 * radius + 1);
        output_(x, y, c) = maximum(column(x + dx, y, c, clamp(half_height(dx), 0, radius + 1)));

        input_.dim(0).set_estimate(0, 1920);
        input_.dim(1).set_estimate(0, 1080);
        input_.dim(2).set_estimate(0, 3);
        output_.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});

        if (!auto_schedule) {
            if (get_target().has_gpu_feature()) {
                slice_for.compute_root();
                half_height.compute_root();

                Var xi, xo, yi;
                output_
                    .split(x, xo, xi, 32)
                    .reorder(xi, xo, y, c)
                    .gpu_blocks(xo, y, c)
                    .gpu_threads(xi);

                doubling.compute_root()
                    .reorder(c, t, x, y)
                    .gpu_tile(x, y, xi, yi, 16, 16, TailStrategy::RoundUp)
                    .update()
                    .split(x, xo, xi, 32)
                    .reorder(r.x, r.y, xi, xo, c)
                    .gpu_blocks(xo, c)
                    .gpu_threads(xi);
            } else {
                Var tx;
                output_.compute_root().split(x, tx, x, 64).reorder(x, y, c, tx).fuse(c, tx, t).parallel(t).vectorize(x, 8);
                doubling.compute_at(output_, t);
                doubling.vectorize(x, 8);
                doubling.update().reorder(x, r.x, r.y, c).vectorize(x, 8);
                column.compute_at(output_, y).vectorize(x, 8);
                half_height.compute_root();
                slice_for.compute_root();
            }
        }
    }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(MaxFilter, max_filter)
