// The habits of Halide's stencil chains, scans and convolutions: stages in vectors, found again to be scheduled.
#include "Halide.h"

using namespace Halide;
using namespace Halide::BoundaryConditions;

Var x("x"), y("y"), c("c");

Func scan_and_flip(Func input, Expr height, Expr alpha, bool skip_schedule, Target target) {
    Func scan;
    scan(x, y) = undef<float>();
    scan(x, 0) = input(x, 0);
    RDom ry(1, height - 1);
    scan(x, ry) = (1 - alpha) * scan(x, ry - 1) + alpha * input(x, ry);
    Func flipped;
    flipped(x, y) = scan(y, x);
    if (!skip_schedule && (target.has_gpu_feature() || target.has_feature(Target::CUDA))) {
        Var xi, yi;
        flipped.compute_root().gpu_tile(x, y, xi, yi, 8, 8);
        scan.compute_root();
        for (int i = 0; i < scan.num_update_definitions(); i++) scan.update(i).gpu_tile(x, xi, 32);
    }
    return flipped;
}

template<int Radius>
class Chain : public Generator<Chain<Radius>> {
public:
    using Base = Generator<Chain<Radius>>;
    using Base::get_target;
    template<typename T> using Input = typename Base::template Input<T>;
    template<typename T> using Output = typename Base::template Output<T>;

    GeneratorParam<int> length{"length", 6, 1, 100};
    Input<Buffer<float, 2>> input{"input"};
    Output<Buffer<float, 2>> output{"output"};

    void generate() {
        std::vector<Func> stages;
        stages.push_back(repeat_edge(input, {{0, input.width()}, {Expr(), Expr()}}));
        for (int s = 0; s < (int)length; s++) {
            Func f("stage_" + std::to_string(s));
            Expr e = cast<float>(0);
            for (int i = -Radius; i <= Radius; i++) e += ((i + 3) * (s + 3)) * stages.back()(x + i, y);
            f(x, y) = e;
            stages.push_back(f);
        }
        output = scan_and_flip(stages.back(), input.height(), 0.5f, this->using_autoscheduler(), get_target());

        const int group = std::min<int>(length, 3), vec = this->template natural_vector_size<float>();
        Var xi, yi;
        for (size_t i = stages.size() - 1; i > 0; i -= group) {
            Func &out = stages[i];
            out.compute_root().gpu_tile(x, y, xi, yi, 2 * vec, 4);
            for (size_t j = std::max((size_t)1, i - group + 1); j < i; j++) {
                auto args = stages[j].args();
                stages[j].compute_at(out, x).gpu_threads(args[0], args.at(1));
            }
        }
    }
};

HALIDE_REGISTER_GENERATOR(Chain<1>, chain)
