// A Generator with array inputs, Tuple outputs, and ports that configure() adds.
#include "Halide.h"

struct Complex {
    Halide::Expr re, im;
    Complex(Halide::Expr re, Halide::Expr im = 0.0f) : re(re), im(im) {}
    Complex(Halide::Tuple t) : re(t[0]), im(t[1]) {}
    Complex(Halide::FuncRef f) : Complex(Halide::Tuple(f)) {}
    operator Halide::Tuple() const { return {re, im}; }
};
inline Complex operator*(Complex a, Complex b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
inline Halide::Expr abs(Complex z) { return sqrt(z.re * z.re + z.im * z.im); }

class Mixer : public Halide::Generator<Mixer> {
public:
    enum class Blend { Add, Multiply };
    GeneratorParam<Blend> blend{"blend", Blend::Add, {{"add", Blend::Add}, {"multiply", Blend::Multiply}}};
    GeneratorParam<int> extras{"extras", 2};
    Input<Buffer<float, 2>[2]> layers{"layers"};
    Output<Func> square{"square", {Float(32), Float(32)}, 2};

    void configure() {
        for (int i = 0; i < extras; ++i) offsets.push_back(add_input<float>("offset_" + std::to_string(i)));
        size = add_output<Buffer<float, 2>>("size");
    }

    void generate() {
        Expr mixed = blend == Blend::Add ? 0.0f : 1.0f;
        for (size_t i = 0; i < layers.size(); i++) {
            switch (blend) {
            case Blend::Add: mixed += layers[i](x, y); break;
            case Blend::Multiply: mixed *= layers[i](x, y); break;
            }
        }
        for (auto *offset : offsets) mixed = mixed + *offset;
        Complex z(mixed, abs(mixed) * std::sqrt(2.0f));
        square(x, y) = z * z;
        (*size)(x, y) = abs(Complex(square(x, y)));
        size->dim(0).set_min(0);
    }

private:
    Var x{"x"}, y{"y"};
    std::vector<Input<float> *> offsets;
    Output<Buffer<float, 2>> *size = nullptr;
};

HALIDE_REGISTER_GENERATOR(Mixer, mixer)
