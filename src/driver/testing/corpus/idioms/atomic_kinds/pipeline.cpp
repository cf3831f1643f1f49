#include "Halide.h"
#include <functional>
using namespace Halide;

int main() {
    ImageParam input(UInt(8), 2, "input");
    Var x("x");
    RDom r(input);
    Expr value = cast<int>(input(r.x, r.y));
    Expr bin = (r.x * 7 + value) % 16;

    struct Kind {
        std::string name;
        Expr identity;
        std::function<Expr(Expr)> step;
    };
    const std::vector<Kind> kinds = {
        {"count", 0, [](Expr old) { return old + 1; }},
        {"low", Int(32).max(), [=](Expr old) { return min(old, value * r.y - r.x); }},
        {"high", cast<uint32_t>(0), [=](Expr old) { return max(old, cast<uint32_t>(value * r.x)); }},
        {"parity", 0, [=](Expr old) { return old ^ (value << (r.y % 8)); }},
        {"weight", 0.0f, [=](Expr old) { return old + value / 4.0f; }},
        {"capped", 0, [=](Expr old) { return min(old + 1, 190); }},
        {"wide", cast<int64_t>(0), [=](Expr old) { return old + (cast<int64_t>(value) << 30); }},
    };

    std::vector<Func> outputs;
    for (const auto &[name, identity, step] : kinds) {
        Func f(name);
        f(x) = identity;
        f(bin) = step(f(bin));
        if (name != "wide") {
            RVar ro, ri;
            f.update().atomic(name == "capped" || name == "parity").split(r.x, ro, ri, 32).gpu_blocks(ro, r.y).gpu_threads(ri);
        } else {
            f.update().atomic().parallel(r.y);
        }
        outputs.push_back(f);
    }
    Pipeline(outputs).compile_jit();
}
