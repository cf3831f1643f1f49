// The habits of Halide's FFT: classes that derive from Func, and pointers to optional inputs.
#include "Halide.h"

using namespace Halide;

struct Pair {
    Expr a, b;
    operator Tuple() const { return {a, b}; }
};

struct PairRef {
    FuncRef ref;
    Stage operator=(Pair value) { return ref = value; }
};

class PairFunc : public Func {
public:
    explicit PairFunc(const std::string &name) : Func(name) {}
    template<typename... Args> PairRef operator()(Args &&...args) const {
        return {Func::operator()(std::forward<Args>(args)...)};
    }
    void hoist() { compute_root(); }
};

class Typed : public Generator<Typed> {
public:
    GeneratorParam<bool> biased{"biased", true};
    Output<Buffer<int, 1>> output{"output"};
    Input<int> *bias = nullptr;

    void configure() {
        if (biased) bias = add_input<int>("bias");
    }

    void generate() {
        Var x;
        PairFunc pairs("unused");
        pairs = PairFunc("pairs");
        (pairs(x) = Pair{x, bias != nullptr ? Expr(*bias) : 0}).unroll(x, 2);
        pairs.hoist();
        Func plain = pairs;
        output(x) = plain(x)[1] + (bias ? 1 : 0) + (bias == 0);
    }
};

HALIDE_REGISTER_GENERATOR(Typed, typed)
