#include "Halide.h"

namespace demo {

class Stack : public Halide::Generator<Stack> {
public:
    GeneratorParam<bool> with_bias{"with_bias", true};

    Input<Buffer<uint8_t, 2>[]> frames{"frames"};
    Input<int32_t[2]> gains{"gains", 1, -8, 8};
    Input<Func> offset{"offset", Int(16), 2};

    Output<Func[]> pyramid{"pyramid", Int(32), 2};
    Output<Func> extremes{"extremes", {UInt(8), UInt(8)}, 2};
    Output<int> checksum{"checksum"};

    void configure() {
        if (with_bias) {
            bias = add_input<Buffer<int8_t, 2>>("bias");
        }
    }

    void generate() {
        Expr total = offset(x, y);
        for (size_t i = 0; i < frames.size(); i++) {
            total += frames[i](x, y) * gains[i];
        }
        if (bias != nullptr) {
            total += (*bias)(x, y);
        }
        pyramid[0](x, y) = cast<int>(total);
        for (size_t i = 1; i < pyramid.size(); i++) {
            Func finer = pyramid[i - 1];
            pyramid[i](x, y) = (finer(2 * x, 2 * y) + finer(2 * x + 1, 2 * y + 1)) / 2;
        }
        extremes(x, y) = {min(frames[0](x, y), frames[1](x, y)), max(frames[0](x, y), frames[1](x, y))};

        RDom r(0, 37, 0, 23);
        checksum() = sum(cast<int>(offset(r.x, r.y)));
    }

    void schedule() {
        Var xi, yi;
        for (Func level : pyramid) {
            level.compute_root().gpu_tile(x, y, xi, yi, 8, 4);
        }
        extremes.gpu_tile(x, y, xi, yi, 8, 4);
        Func(checksum).gpu_single_thread();
    }

private:
    Var x{"x"}, y{"y"};
    Input<Buffer<int8_t, 2>> *bias = nullptr;
};

}  // namespace demo

HALIDE_REGISTER_GENERATOR(demo::Stack, stack)
