#include "Halide.h"
#include <iostream>

using namespace Halide;

template<typename T>
int check(Buffer<T> output, int n_types, int offset) {
    for (int x = 0; x < output.width(); x++) {
        T correct = n_types * (static_cast<uint16_t>(x) / 16) + offset;
        if (output(x) != correct) {
            std::cerr << "output(" << x << ") = " << output(x) << " instead of " << correct << "\n";
            return -1;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    Target t(get_jit_target_from_environment());

    const int n_types = 9;
    Type types[] = {Int(8), Int(16), Int(32), Int(64), UInt(8), UInt(16), UInt(32), UInt(64), Float(32)};
    Func funcs[n_types];
    Var x("x"), xi("xi");
    Func out("out");

    Type result_type = t.has_feature(Target::Metal) ? UInt(32) : UInt(64);
    Expr e = cast(result_type, 0);
    int offset = 0;
    for (int i = 0; i < n_types; i++) {
        int off = 0;
        if (types[i].is_int() || types[i].is_uint()) {
            off = types[i].bytes() * 3;
        }
        offset += off;
        funcs[i](x) = cast(types[i], x / 16 + off);
        e += cast(result_type, funcs[i](x));
        funcs[i].compute_at(out, x).gpu_threads(x);
    }
    out(x) = e;
    out.gpu_tile(x, xi, 23);

    Buffer<> output = out.realize({96});
    int result = result_type == UInt(32) ? check<uint32_t>(output, n_types, offset) : check<uint64_t>(output, n_types, offset);
    if (result != 0) return result;
    std::cout << "Success!" << std::endl;
    return 0;
}
