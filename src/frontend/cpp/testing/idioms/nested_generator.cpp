// The habits of Halide's camera pipeline: one Generator inside another, and methods defined outside.
#include "Halide.h"
#include <stdint.h>

namespace {

using std::vector;
using namespace Halide;
using namespace Halide::ConciseCasts;

Var x, y, c, yi("yi"), xi("xi");

Expr mean(Expr a, Expr b) {
    Type wider = a.type().with_bits(a.type().bits() * 2);
    return cast(a.type(), (cast(wider, a) + b + 1) / 2);
}

class Weave : public Halide::Generator<Weave> {
public:
    GeneratorParam<LoopLevel> parts_at{"parts_at", LoopLevel::inlined()};
    Input<Func> planes{"planes", Int(16), 3};
    Output<Func> woven{"woven", Int(16), 3};

    void generate() {
        Func even, odd;
        even(x, y) = planes(x, y, 0);
        odd(x, y) = mean(planes(x, y, 1), planes(x + 1, y, 1));
        woven(x, y, c) = select((x % 2) == 0, even(x / 2, y), odd(x / 2, y));
        parts.push_back(even);
        parts.push_back(odd);
    }

    void schedule() {
        if (auto_schedule) return;
        for (Func f : parts) f.compute_at(parts_at).gpu_threads(x, y);
    }

private:
    vector<Func> parts;
};

class Camera : public Halide::Generator<Camera> {
public:
    GeneratorParam<Type> result_type{"result_type", UInt(8)};
    Input<Buffer<uint16_t, 2>> raw{"raw"};
    Input<float> gamma{"gamma"};
    Output<Buffer<uint8_t, 3>> picture{"picture"};

    void generate();

private:
    Func tone(Func input);
};

Func Camera::tone(Func input) {
    Func curve("curve"), toned;
    int steps = 1;
    if (get_target().features_any_of({Target::HVX, Target::CUDA})) steps = 8;
    curve(x) = cast(result_type, pow(x / (1024.0f * steps), 1.0f / gamma) * 255);
    curve.compute_root();
    toned(x, y, c) = curve(clamp(input(x, y, c), 0, 1023));
    return toned;
}

void Camera::generate() {
    Func planes("planes");
    planes(x, y, c) = i16(mux(c, {raw(2 * x, y), raw(2 * x + 1, y)}));
    auto weave = create<Weave>();
    weave->apply(planes);
    picture(x, y, c) = tone(weave->woven)(x, y, c);

    Expr width = picture.width();
    picture.bound(c, 0, 3).bound(x, 0, (width / 2) * 2).reorder(c, x, y).gpu_tile(x, y, xi, yi, 8, 8);
    weave->parts_at.set({picture, x});
}

}  // namespace

HALIDE_REGISTER_GENERATOR(Camera, camera)
