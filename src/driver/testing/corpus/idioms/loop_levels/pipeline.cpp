#include "Halide.h"
using namespace Halide;

struct Stagewise {
    Func inner{"inner"};
    LoopLevel compute, store;

    explicit Stagewise(Var x, Var y) {
        inner(x, y) = x * y + 1;
        inner.compute_at(compute).store_at(store).gpu_threads(x, y);
    }
};

int main() {
    Var x("x"), y("y"), xi("xi"), yi("yi"), column("column");
    Stagewise library(x, y);

    Func table("table"), late("late"), out("out");
    table(x) = x * x;
    late(x, y) = x - y;
    out(x, y) = library.inner(x, y) + library.inner(x + 1, y + 1) + table(y);
    out(x, y) += late(x, y) * late(x + 1, y);

    out.gpu_tile(x, y, xi, yi, 8, 8);
    out.update().rename(x, column).gpu_tile(column, y, xi, yi, 16, 4);
    library.compute.set(LoopLevel(out, x));
    library.store.set(library.compute);
    late.compute_at(LoopLevel(out, xi));
    table.compute_at(LoopLevel::root());

    Var block;
    table.split(Var::outermost(), block, Var::outermost(), 1).gpu_blocks(block);

    Buffer<int> result = out.realize({32, 24});
    if (result(3, 2) != 7 + 13 + 4 + 2) return 1;
    printf("Success!\n");
}
