#include "Halide.h"
using namespace Halide;

// A schedule that gives wrong values under NVIDIA's optimising OpenCL compiler: see docs/tuning.md.
class Diffusion : public Generator<Diffusion> {
public:
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        Var x("x"), y("y"), xi("xi"), yi("yi");
        Func last = BoundaryConditions::repeat_edge(input);
        std::vector<Func> next_funcs;  // for the automatic schedule
        for (int step = 0; step < 12; step++) {
            Func next("step_" + std::to_string(step));
            next(x, y) = 0.6f * last(x, y) +
                         0.1f * (last(x - 1, y) + last(x + 1, y) + last(x, y - 1) + last(x, y + 1));
            next_funcs.push_back(next);  // for the automatic schedule
            last = next;
        }
        output(x, y) = last(x, y);

        // Automatic schedule.
        {
            Func step_4 = next_funcs[4];
            Func step_2 = next_funcs[2];
            Func step_0 = next_funcs[0];
            Func step_9 = next_funcs[9];
            Func step_7 = next_funcs[7];
            Func step_5 = next_funcs[5];
            Var u("u"), v("v"), turn("turn");

            // A work-group computes 32x64 elements, and a work-item 2x8.
            step_4.compute_root().tile(x, y, xi, yi, 32, 64, TailStrategy::GuardWithIf)
                .tile(xi, yi, u, v, 2, 8).gpu_blocks(x, y).gpu_threads(xi, yi).unroll(u).unroll(v);
            // In local memory:
            step_2.compute_at(step_4, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(y, y, v, 9, TailStrategy::GuardWithIf).reorder(u, v, x, y).gpu_threads(x, y)
                .unroll(u).unroll(v);
            step_0.compute_at(step_4, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(y, y, v, 9, TailStrategy::GuardWithIf).reorder(u, v, x, y).gpu_threads(x, y)
                .unroll(u).unroll(v);

            // A work-group computes 32x32 elements, and a work-item 2x4.
            output.tile(x, y, xi, yi, 32, 32, TailStrategy::GuardWithIf)
                .tile(xi, yi, u, v, 2, 4).gpu_blocks(x, y).gpu_threads(xi, yi).unroll(u).unroll(v);
            // In local memory:
            last.compute_at(output, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(y, y, v, 4, TailStrategy::GuardWithIf).reorder(u, v, x, y).gpu_threads(x, y)
                .unroll(u).unroll(v);
            step_9.compute_at(output, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(y, y, v, 5, TailStrategy::GuardWithIf).reorder(u, v, x, y).gpu_threads(x, y)
                .unroll(u).unroll(v);
            step_7.compute_at(output, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(y, y, v, 5, TailStrategy::GuardWithIf).reorder(u, v, x, y).gpu_threads(x, y)
                .unroll(u).unroll(v);
            step_5.compute_at(output, x).split(x, x, u, 2, TailStrategy::GuardWithIf)
                .split(x, turn, x, 16, TailStrategy::GuardWithIf)
                .split(y, y, v, 6, TailStrategy::GuardWithIf).reorder(u, turn, v, x, y)
                .gpu_threads(x, y).unroll(u).unroll(turn).unroll(v);
        }
        // End of the automatic schedule.
    }
};

HALIDE_REGISTER_GENERATOR(Diffusion, diffusion)
