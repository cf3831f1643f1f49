#include "Halide.h"
using namespace Halide;

class Pack : public Generator<Pack> {
public:
    enum class Layout { Planar, Either };
    GeneratorParam<Layout> layout{"layout", Layout::Either, {{"planar", Layout::Planar}, {"either", Layout::Either}}};
    GeneratorParam<float> gain{"gain", 1.5f, 0.0f, 4.0f};
    GeneratorParam<std::string> label{"label", "bright"};

    Input<Buffer<uint8_t>> input{"input", 3};
    Output<Buffer<uint8_t>> packed{"packed", 3};

    void generate() {
        Func bright(label.value());
        bright(x, y, c) = saturating_cast<uint8_t>(input(x, y, c) * gain);
        packed(c, x, y) = bright(x, y, 2 - c);

        if (layout == Layout::Either) {
            input.dim(0).set_stride(Expr());
        }
        input.dim(2).set_bounds(0, 3);
        input.dim(0).set_min(0).dim(1).set_min(0);
        packed.dim(0).set_bounds(0, 3).dim(1).set_stride(3).set_bounds(0, input.width());
        packed.dim(2).set_extent(input.dim(1).extent());

        Var xi, yi;
        bright.compute_root().reorder_storage(c, x, y).reorder(c, x, y).bound(c, 0, 3).vectorize(c).gpu_tile(x, y, xi, yi, 16, 4);
        bright.specialize(input.dim(0).stride() == 3 && input.dim(2).stride() == 1);
        packed.vectorize(c, 3).gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::GuardWithIf, DeviceAPI::Default_GPU);
    }

private:
    Var x{"x"}, y{"y"}, c{"c"};
};

HALIDE_REGISTER_GENERATOR(Pack, pack)
