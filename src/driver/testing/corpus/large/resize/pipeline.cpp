#include "Halide.h"

using namespace Halide;

enum Filter {
    Box,
    Linear,
    Cubic,
    Lanczos
};

Expr box(Expr x) {
    return select(abs(x) <= 0.5f, 1.0f, 0.0f);
}

Expr tent(Expr x) {
    Expr d = abs(x);
    return select(d < 1.0f, 1.0f - d, 0.0f);
}

Expr catmull_rom(Expr x) {
    Expr d = abs(x), d2 = d * d, d3 = d2 * d;
    float a = -0.5f;
    return select(d < 1.0f, (a + 2.0f) * d3 - (a + 3.0f) * d2 + 1,
                  d < 2.0f, a * d3 - 5 * a * d2 + 8 * a * d - 4.0f * a,
                  0.0f);
}

Expr sinc(Expr x) {
    x *= float(M_PI);
    return sin(x) / x;
}

Expr lanczos3(Expr x) {
    Expr value = sinc(x) * sinc(x / 3);
    value = select(x == 0.0f, 1.0f, value);
    value = select(x > 3 || x < -3, 0.0f, value);
    return value;
}

struct FilterInfo {
    const char *name;
    int taps;
    Expr (*weight)(Expr);
};

static FilterInfo filters[] = {
    {"box", 1, box},
    {"linear", 2, tent},
    {"cubic", 4, catmull_rom},
    {"lanczos", 6, lanczos3}};

class Resize : public Halide::Generator<Resize> {
public:
    GeneratorParam<Filter> filter{"filter", Cubic, {{"box", Box}, {"linear", Linear}, {"cubic", Cubic}, {"lanczos", Lanczos}}};

    // The cheaper order of the two passes depends on the direction.
    GeneratorParam<bool> upsample{"upsample", false};

    Input<Buffer<void, 3>> input{"input"};
    Input<float> scale_factor{"scale_factor"};
    Output<Buffer<void, 3>> output{"output"};

    Var x, y, c, k;
    Func as_float, clamped, resized_x, resized_y,
        raw_x, raw_y, kernel_x, kernel_y, total_x, total_y;

    void generate() {
        clamped = BoundaryConditions::repeat_edge(input,
                                                  {{input.dim(0).min(), input.dim(0).extent()},
                                                   {input.dim(1).min(), input.dim(1).extent()}});
        as_float(x, y, c) = cast<float>(clamped(x, y, c));

        // When shrinking, the kernel widens to filter out what would alias.
        const FilterInfo &info = filters[filter];
        Expr inverse = 1.0f / scale_factor;
        Expr squeeze = upsample ? Expr(1.0f) : scale_factor;
        Expr stretch = upsample ? Expr(1.0f) : inverse;
        Expr radius = 0.5f * info.taps * stretch;
        Expr taps = cast<int>(ceil(info.taps * stretch));

        Expr source_x = (x + 0.5f) * inverse - 0.5f;
        Expr source_y = (y + 0.5f) * inverse - 0.5f;
        Expr first_x = cast<int>(ceil(source_x - radius));
        Expr first_y = cast<int>(ceil(source_y - radius));

        RDom r(0, taps);
        raw_x(x, k) = info.weight((k + first_x - source_x) * squeeze);
        raw_y(y, k) = info.weight((k + first_y - source_y) * squeeze);
        total_x(x) = sum(raw_x(x, r), "total_x");
        total_y(y) = sum(raw_y(y, r), "total_y");
        kernel_x(x, k) = raw_x(x, k) / total_x(x);
        kernel_y(y, k) = raw_y(y, k) / total_y(y);

        Func resized;
        if (upsample) {
            resized_x(x, y, c) = sum(kernel_x(x, r) * as_float(r + first_x, y, c), "resized_x");
            resized_y(x, y, c) = sum(kernel_y(y, r) * resized_x(x, r + first_y, c), "resized_y");
            resized = resized_y;
        } else {
            resized_y(x, y, c) = sum(kernel_y(y, r) * as_float(x, r + first_y, c), "resized_y");
            resized_x(x, y, c) = sum(kernel_x(x, r) * resized_y(r + first_x, y, c), "resized_x");
            resized = resized_x;
        }

        if (input.type().is_float()) {
            output(x, y, c) = clamp(resized(x, y, c), 0.0f, 1.0f);
        } else {
            output(x, y, c) = saturating_cast(input.type(), resized(x, y, c));
        }
    }

    void schedule() {
        Var xi, yi;
        raw_x.compute_at(kernel_x, xi);
        total_x.compute_at(kernel_x, xi);
        kernel_x.compute_root().reorder(k, x).gpu_tile(x, xi, 16);

        raw_y.compute_at(kernel_y, y).vectorize(y, 8);
        total_y.compute_at(kernel_y, y).vectorize(y);
        kernel_y.compute_root().reorder(k, y).vectorize(y, 8);

        output.gpu_tile(x, y, xi, yi, 16, 8);
        Func first_pass = upsample ? resized_x : resized_y;
        first_pass.compute_root().gpu_tile(x, y, xi, yi, 16, 4);

        // Any layout is accepted; the common ones have their own kernels.
        output.dim(0).set_stride(Expr());
        input.dim(0).set_stride(Expr());

        Expr planar = output.dim(0).stride() == 1 && input.dim(0).stride() == 1;
        auto packed = [&](int channels) {
            return output.dim(0).stride() == channels && output.dim(2).stride() == 1 &&
                   output.dim(2).min() == 0 && output.dim(2).extent() == channels;
        };
        output.specialize(planar);
        output.specialize(packed(3)).reorder(c, xi, yi, x, y).unroll(c);
        output.specialize(packed(4)).reorder(c, xi, yi, x, y).unroll(c);
    }
};

HALIDE_REGISTER_GENERATOR(Resize, resize);
