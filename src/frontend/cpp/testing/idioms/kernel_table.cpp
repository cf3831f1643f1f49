// The habits of Halide's resampler: an enum parameter that picks a function from a table.
#include "Halide.h"

using namespace Halide;

enum Filter { Box, Tent, Sinc };

Expr box(Expr x) { return select(abs(x) <= 0.5f, 1.0f, 0.0f); }
Expr tent(Expr x) { x = abs(x); return select(x < 1.0f, 1.0f - x, 0.0f); }
Expr sinc(Expr x) { x *= 3.14159265359f; return select(x == 0.0f, 1.0f, sin(x) / x); }

struct FilterInfo {
    const char *name;
    int taps;
    Expr (*weight)(Expr);
};

static FilterInfo filters[] = {{"box", 1, box}, {"tent", 2, tent}, {"sinc", 6, &sinc}};

class Resample : public Halide::Generator<Resample> {
public:
    GeneratorParam<Filter> filter{"filter", Tent, {{"box", Box}, {"tent", Tent}, {"sinc", Sinc}}};
    GeneratorParam<bool> enlarge{"enlarge", false};
    GeneratorParam<std::string> suffix{"suffix", "x"};
    Input<Buffer<float, 2>> input{"input"};
    Input<float> scale{"scale"};
    Output<Buffer<float, 2>> output{"output"};
    Var x, y, k;
    Func weights{"weights"}, across;

    void generate() {
        const FilterInfo &info = filters[filter];
        Expr stretch = enlarge ? Expr(1.0f) : scale;
        Expr taps = ceil(info.taps / stretch);
        Expr first = cast<int>(ceil(x / scale - 0.5f * filters[filter].taps));
        RDom r(0, cast<int>(taps));
        across = Func(std::string(info.name) + "_" + suffix.value());
        weights(x, k) = info.weight((k + first) * stretch);
        across(x, y) = sum(weights(x, r) * input(clamp(r + first, input.dim(0).min(), input.dim(0).max()), y), "total");
        if (input.type().is_float() && filter != Box && !enlarge) {
            output(x, y) = clamp(across(x, y), 0.0f, 1.0f);
        } else {
            output(x, y) = saturating_cast(input.type(), across(x, y));
        }
    }

    void schedule() {
        Var xi, yi;
        weights.compute_root();
        output.gpu_tile(x, y, xi, yi, 8, 8);
        output.specialize(output.dim(0).stride() == 1 && input.dim(0).stride() == 1);
    }
};

HALIDE_REGISTER_GENERATOR(Resample, resample);
