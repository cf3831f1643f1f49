#include "Halide.h"
#include <cmath>
#include <map>
#include <sstream>

using namespace Halide;

const float kPi = static_cast<float>(std::acos(-1.0));

struct ComplexExpr {
    Expr x, y;

    ComplexExpr() = default;
    ComplexExpr(Tuple z) : x(z[0]), y(z[1]) {}
    ComplexExpr(float re, float im = 0.0f) : x(re), y(im) {}
    ComplexExpr(Expr re, Expr im) : x(std::move(re)), y(std::move(im)) {}
    operator Tuple() const { return Tuple(x, y); }

    ComplexExpr &operator+=(const ComplexExpr &r) {
        x += r.x;
        y += r.y;
        return *this;
    }
};

inline ComplexExpr operator+(ComplexExpr a, const ComplexExpr &b) { return a += b; }
inline ComplexExpr operator-(ComplexExpr z) { return ComplexExpr(-z.x, -z.y); }
inline ComplexExpr operator*(ComplexExpr a, ComplexExpr b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
inline ComplexExpr expj(Expr angle) { return {cos(angle), sin(angle)}; }
inline ComplexExpr select(Expr c, ComplexExpr t, ComplexExpr f) {
    return ComplexExpr(Halide::select(c, t.x, f.x), Halide::select(c, t.y, f.y));
}

template<typename T>
class FuncRefT : public T {
    FuncRef untyped;

public:
    FuncRefT(const FuncRef &ref) : T(ref.function().has_pure_definition() ? T(Tuple(ref)) : T()), untyped(ref) {}
    Stage operator=(T value) { return untyped = value; }
};

template<typename T>
class FuncT : public Func {
public:
    explicit FuncT(const std::string &name) : Func(name) {}
    FuncT() {}

    template<typename... Args>
    FuncRefT<T> operator()(Args &&...args) const {
        return Func::operator()(std::forward<Args>(args)...);
    }
};

typedef FuncT<ComplexExpr> ComplexFunc;
using TwiddleCache = std::map<int, ComplexFunc>;

ComplexFunc twiddles(int n, TwiddleCache *cache) {
    ComplexFunc &w = (*cache)[n];
    if (!w.defined()) {
        Var k("k");
        w(k) = expj(-2 * kPi * k / n);
        w.compute_root();
    }
    return w;
}

int main() {
    ImageParam input(Float(32), 2, "input");
    Var n("n"), row("row");
    const int N = 16;
    TwiddleCache cache;

    ComplexFunc signal("signal");
    signal(n, row) = ComplexExpr(input(n, row), input(n + N, row));

    std::vector<ComplexFunc> passes;
    ComplexFunc current = signal;
    for (int span = 1; span < N; span *= 2) {
        std::stringstream name;
        name << "pass_" << span;
        ComplexFunc next(name.str());
        Expr k = n % span;
        Expr from = clamp((n / (2 * span)) * span + k, 0, N / 2 - 1);
        ComplexExpr odd = current(from + N / 2, row) * twiddles(2 * span, &cache)(k);
        next(n, row) = current(from, row) + select((n / span) % 2 == 0, odd, -odd);
        passes.push_back(next);
        current = next;
    }

    ComplexFunc spectrum("spectrum");
    spectrum(n, row) = current(n, row) * 0.25f;
    spectrum.bound(n, 0, N).gpu_blocks(row).gpu_threads(n);
    for (auto it = passes.begin(); it != passes.end(); ++it) {
        it->compute_at(spectrum, row).gpu_threads(n);
    }
    spectrum.compile_jit();
}
